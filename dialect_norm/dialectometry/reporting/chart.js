// A chart's panels, drawn by Vega at the width that they have, so that their text keeps its size.
dialectNorm.kinds.chart = (figure, stage, told, { add, redrawn }) => {
  const panels = stage.querySelector(".dn-panels");
  const holders = told.panels.map(() => add(panels, "div"));
  // `ast` interprets the expressions, since the page allows no `eval`.
  const settings = { renderer: "svg", ast: true, actions: false, tooltip: false, defaultStyle: false };
  let views = null;
  let tall = false;

  const sizeOf = ({ width, height, padding }, holder) => {
    const room = holder.clientWidth - padding.left - padding.right;
    return { width: room, height: told.toScale ? (room * height) / width : (!tall && told.height) || height };
  };
  const fit = async () => {
    views ??= dialectNorm.vega().then(embed =>
      Promise.all(told.panels.map((spec, n) => {
        const target = add(holders[n], "div");
        return embed(target, { ...spec, ...sizeOf(spec, holders[n]) }, settings).then(({ view }) => view);
      })),
    );
    views.catch(() => (panels.textContent = "The chart could not be drawn. Ask for it again."));
    for (const [n, view] of (await views).entries()) {
      const { width, height } = sizeOf(told.panels[n], holders[n]);
      await view.width(width).height(height).runAsync();
    }
    redrawn();
  };
  // Vega zooms and pans by itself, and a ring must follow its point.
  const follow = () => setTimeout(redrawn, 50);
  stage.addEventListener("dblclick", follow);
  stage.addEventListener("wheel", event => (event.ctrlKey || event.metaKey) && follow(), { passive: true });
  stage.addEventListener("pointermove", event => event.buttons && event.pointerType === "mouse" && follow());

  if (told.height && told.height < told.panels[0].height) {
    const label = stage.insertBefore(document.createElement("label"), panels);
    const onchange = event => (panels.classList.toggle("dn-tall", (tall = event.target.checked)), fit());
    add(label, "input", { type: "checkbox", onchange });
    label.append(` Name all ${told.rows}`);
  }

  const datum = shape => shape.__data__?.datum ?? {};
  return {
    marks: ".sites_marks > path",
    byRow: told.rows > 0,
    placeOf: mark => datum(mark).place,
    fit,
    stop: async () => (await views)?.forEach(view => view.finalize()),
    pick: key => {
      for (const shape of stage.querySelectorAll(".role-mark > *"))
        if ("key" in datum(shape)) shape.classList.toggle("dn-dim", key !== null && `${datum(shape).key}` !== key);
    },
  };
};
