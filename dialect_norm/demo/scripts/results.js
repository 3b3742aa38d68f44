// The buttons of a result: copying it, saving it, and correcting its words.
(() => {
  const RENEWAL = 4 * 60_000; // milliseconds; well within the time for which the server keeps an unused upload
  const textOf = (result) =>
    result.querySelector(".dn-text")?.textContent ??
    [...result.querySelectorAll("tr")].map((row) => [...row.cells].map((c) => c.textContent).join("\t")).join("\n");

  async function copy(button) {
    const text = textOf(button.closest(".dn-result"));
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Over plain HTTP to another machine there is no Clipboard API.
      const put = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", put, { once: true });
      document.execCommand("copy");
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  function save(button) {
    const file = new Blob([textOf(button.closest(".dn-result")), "\n"], { type: "text/plain;charset=utf-8" });
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: button.dataset.save }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  function close(word) {
    word.open = false;
    word.querySelector("summary").focus();
  }

  document.addEventListener("click", ({ target }) => {
    for (const word of document.querySelectorAll(".dn-word[open]")) word.open = word.contains(target);
    const button = target.closest(".dn-pane button");
    if (!button) return;
    if ("copy" in button.dataset) copy(button);
    if (button.dataset.save) save(button);
    if (button.dataset.key) {
      dn.answer(button, button.value);
      dn.submit(button);
      if (button.closest(".dn-word")) close(button.closest(".dn-word"));
    }
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const word = target.closest(".dn-word[open]");
    const isEntered = key === "Enter" && !event.isComposing && target.matches("input[type=text][data-key]");
    if (word && (isEntered || key === "Escape")) {
      event.preventDefault();
      close(word);
    } else if (isEntered) {
      const row = target.closest(".dn-row");
      if (!target.value && !row.querySelector(":checked")) row.querySelector("[type=checkbox]").click();
      const fields = [...target.closest(".dn-rows").querySelectorAll("input[type=text]")];
      const next = fields[fields.indexOf(target) + 1];
      next ? next.focus() : target.blur();
    }
  });

  // An upload and its results are kept for as long as the page shows them.
  setInterval(() => document.querySelectorAll(".dn-downloads").forEach(dn.submit), RENEWAL);

  // A word's menu stays inside the window.
  document.addEventListener("toggle", ({ target }) => {
    const menu = target.open && target.querySelector(".dn-menu");
    if (!menu) return;
    const room = document.documentElement.clientWidth - target.getBoundingClientRect().left - 12;
    menu.style.left = `${Math.min(0, room - menu.offsetWidth)}px`;
  }, true);
})();
