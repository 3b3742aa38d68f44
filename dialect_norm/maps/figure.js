// What maps and charts share: tooltips, picking an entry of the legend, downloads, and pointing at a speaker together.
window.dialectNorm ??= (() => {
  const REACH = 16; // pixels; a finger need not hit a small marker
  const kinds = {};
  const started = new Map();
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const middle = element => {
    const box = element.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  };

  // The figures of one section, or of one tab, point at a speaker together.
  const family = element =>
    (element.getRootNode().host ?? element).closest('section, [role="tabpanel"]') ?? document.body;
  const relatives = element => {
    for (const figure of started.keys()) if (!figure.isConnected) started.get(figure).stop(), started.delete(figure);
    return [...started].filter(([figure]) => family(figure) === family(element)).map(([, own]) => own);
  };

  // Rings the place in every figure beside this element, and gives the first map that has it.
  const point = (element, place) =>
    relatives(element).filter(own => own.point(place) && own.kind === "map" && own.figure !== element)[0];

  function start(figure) {
    if (started.has(figure)) return;
    const stage = figure.querySelector(".dn-stage");
    const rings = add(figure, "div");
    const tip = add(figure, "div", { className: "dn-tip", hidden: true });
    const kind = figure.dataset.kind;
    let chosen = null;

    const marks = () => [...stage.querySelectorAll(drawing.marks)];
    const markAt = event => {
      const away = mark => (({ x, y }) => Math.hypot(drawing.byRow ? 0 : x - event.clientX, y - event.clientY))(middle(mark));
      const hit = event.target.closest(drawing.marks);
      if (hit) return hit;
      const [nearest] = marks().map(mark => [away(mark), mark]).sort(([a], [b]) => a - b);
      return nearest?.[0] <= REACH ? nearest[1] : event.target.closest(".dn-world [aria-label]");
    };
    const tell = (mark, at) => {
      tip.hidden = !mark;
      if (!mark) return;
      tip.textContent = mark.getAttribute("aria-label");
      const box = figure.getBoundingClientRect();
      const beside = (at, size, room) => `${Math.max(0, at + 16 + size > room ? at - 16 - size : at + 16)}px`;
      tip.style.left = beside(at.x - box.left, tip.offsetWidth, box.width);
      tip.style.top = beside(at.y - box.top, tip.offsetHeight, box.height);
    };
    const chosenMarks = () => (chosen === null ? [] : marks().filter(mark => drawing.placeOf(mark) === chosen));
    const rest = () => {
      const [box, within] = [figure, stage].map(element => element.getBoundingClientRect());
      const inside = ({ x, y }) => x >= within.left && x <= within.right && y >= within.top && y <= within.bottom;
      const seen = chosenMarks().filter(mark => inside(middle(mark)));
      rings.replaceChildren();
      for (const { x, y } of seen.map(middle))
        add(rings, "div", { className: "dn-ring", style: `left: ${x - box.left}px; top: ${y - box.top}px` });
      tell(kind === "map" && seen[0], seen[0] && middle(seen[0]));
    };
    const drawing = kinds[kind](figure, stage, JSON.parse(figure.dataset.told), { add, redrawn: () => rest() });

    const pointer = event => ({ x: event.clientX, y: event.clientY });
    stage.addEventListener("pointermove", event => {
      if (event.pointerType !== "touch") tell(markAt(event), pointer(event));
    });
    stage.addEventListener("pointerleave", event => event.pointerType !== "touch" && rest());
    stage.addEventListener("scroll", rest, true);
    let pressed = null;
    stage.addEventListener("pointerdown", event => (pressed = event), true);
    stage.addEventListener("click", event => {
      const dragged = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 8;
      if (dragged || event.target.closest("button, label")) return;
      const mark = markAt(event);
      const map = point(figure, (mark && drawing.placeOf(mark)) || null);
      tell(mark, pointer(event));
      if (!map || kind === "map") return;
      // A finger has no hovering, so a tap must leave the tooltip in view.
      if (pressed?.pointerType !== "touch") map.reveal();
      else add(tip, "button", { type: "button", textContent: "Show on the map", onclick: map.reveal });
    });

    const entries = [...figure.querySelectorAll("[data-picks]")];
    let picked = null;
    for (const entry of entries) {
      const pick = () => {
        picked = picked === entry.dataset.picks ? null : entry.dataset.picks;
        for (const other of entries) other.classList.toggle("dn-dim", picked !== null && other !== entry);
        drawing.pick(picked);
      };
      entry.addEventListener("click", pick);
      entry.addEventListener("keydown", event => event.key === "Enter" && pick());
    }

    for (const link of figure.querySelectorAll(".dn-downloads a"))
      link.addEventListener("click", event => {
        event.preventDefault();
        figure.querySelector('.dn-downloads [role="alert"]')?.remove();
        download(link).catch(fault => add(link.parentNode, "span", { role: "alert", textContent: fault.message }));
      });

    let width = 0;
    const sizes = new ResizeObserver(() => {
      if (stage.clientWidth && stage.clientWidth !== width) drawing.fit((width = stage.clientWidth));
    });
    sizes.observe(stage);
    started.set(figure, {
      figure,
      kind,
      stop: () => (sizes.disconnect(), drawing.stop?.()),
      reveal: () => {
        const ring = rings.firstChild ?? figure;
        const { top, bottom } = ring.getBoundingClientRect();
        if (top < 0 || bottom > innerHeight) ring.scrollIntoView({ block: "center", behavior: "smooth" });
      },
      point: place => {
        chosen = place;
        const [mark] = chosenMarks();
        if (mark) drawing.bring?.(mark);
        rest();
        return Boolean(mark);
      },
    });
    relatives(figure);
  }

  // A link leads to the page's own server. A saved page, which has none, replaces this.
  async function contents(link) {
    const answer = await fetch(link.href).catch(() => Promise.reject(new Error("The server cannot be reached.")));
    if (!answer.ok) throw new Error(await answer.text());
    return answer.blob();
  }

  async function download(link) {
    const href = URL.createObjectURL(await dialectNorm.contents(link));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return { kinds, start, point, contents };
})();
