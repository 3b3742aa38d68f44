// What the visitor has typed, picked and uploaded. Gradio reloads the page after a network cut, so it is kept in
// sessionStorage, which only this browser tab can read and which goes when the tab is closed.
window.dn = (() => {
  const STORAGE = "dialect-norm";
  let memory = {};
  let isUnsent = false;
  // A browser may refuse storage to a framed page. The memory then lasts until a reload.
  try { memory = JSON.parse(sessionStorage.getItem(STORAGE)) ?? {}; } catch {}

  function keep(key, value) {
    memory[key] = value;
    try { sessionStorage.setItem(STORAGE, JSON.stringify(memory)); } catch {}
    refresh();
  }

  const boxOf = (id) => id && document.querySelector(`#${id} :is(textarea, input)[data-testid=textbox]`);
  // A place belongs to its language. A text stays when the language changes.
  const keyOf = (id) => (id.endsWith("-place") ? `${id} ${memory.language}` : id);
  const stateOf = (id, text = boxOf(id)?.value) => text?.trim() ?? JSON.stringify(memory[id] ?? null);
  const storeOf = (field) => field.closest("[data-store]").dataset.store;

  // Marks each result that was made from other inputs than the page has now, and fills in the results' fields.
  function refresh() {
    for (const mark of document.querySelectorAll("[data-asked]")) {
      const asked = Object.entries(JSON.parse(mark.dataset.asked));
      mark.dataset.changed = asked.filter(([id, state]) => stateOf(id) !== state).map(([id]) => id).join(" ");
    }
    const valueOf = (field) => memory[storeOf(field)]?.[field.dataset.key] ?? "";
    const ticked = new Set();
    for (const box of document.querySelectorAll("input[type=checkbox][data-key]")) {
      box.checked = valueOf(box) === box.value;
      if (box.checked) ticked.add(box.dataset.key);
    }
    for (const field of document.querySelectorAll("input[type=text][data-key]")) {
      const value = ticked.has(field.dataset.key) ? "" : valueOf(field);
      if (field.value !== value) field.value = value;
    }
  }

  function answer(field, value) {
    const store = storeOf(field);
    isUnsent = true;
    keep(store, { ...memory[store], [field.dataset.key]: value || undefined });
  }

  // The pane that holds the element hands this on to Gradio as its `submit` event.
  function submit(element) {
    isUnsent = false;
    element.dispatchEvent(new Event("dn-submit", { bubbles: true }));
  }

  document.addEventListener("input", (event) => {
    const field = event.target;
    if (field.dataset.key) return answer(field, field.type === "checkbox" && !field.checked ? "" : field.value);
    const id = field.dataset.testid === "textbox" && field.closest(".block[id]")?.id;
    if (id) keep(keyOf(id), field.value);
    // A pick from the browser's list of suggestions is no keystroke.
    if (field.list && (event.inputType ?? "insertReplacementText") === "insertReplacementText") {
      setTimeout(() => submit(field.list));
    }
  });
  for (const type of ["change", "focusout"]) {
    document.addEventListener(type, ({ target }) => isUnsent && target.dataset.key && submit(target));
  }
  document.addEventListener("focusin", ({ target }) => {
    const id = target.closest(".block[id$='-place']")?.id;
    if (!id) return;
    target.setAttribute("list", `${id}-names`);
    target.select();
  });
  new MutationObserver((changes) => {
    // Gradio patches a new result into the old one, which would shut the menu that the visitor has just opened.
    const isNew = changes.some((change) => change.attributeName === "data-asked");
    for (const { attributeName, oldValue, target } of isNew ? changes : []) {
      if (attributeName === "open" && oldValue !== null) target.open = true;
    }
    refresh();
  }).observe(document.documentElement, {
    childList: true,
    subtree: true,
    attributeFilter: ["data-asked", "data-key", "open"],
    attributeOldValue: true,
  });

  return {
    keep,
    answer,
    submit,
    recall: (key, otherwise = null) => memory[key] ?? otherwise,
    // What was typed into a text box, or else its example.
    typed: (id, example) => memory[keyOf(id)] || example,
    choose: (id, example) => keep(keyOf(id), id.endsWith("-place") ? example : undefined),
    // A request's inputs with the stored answers in their places, and last the state that they were read in.
    request(inputs, values) {
      const given = inputs.map(([id, kind], n) => (kind === "stored" ? stateOf(id) : values[n]));
      const states = inputs.map(([id, kind], n) => [id, stateOf(id, kind === "text" ? values[n] ?? "" : undefined)]);
      return [...given, JSON.stringify(Object.fromEntries(states.filter(([id]) => id)))];
    },
  };
})();
