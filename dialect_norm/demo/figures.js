// Gradio patches the HTML of an answer in place and runs no script of it, so a figure lives in an element of its own.
if (!customElements.get("dn-figure")) {
  customElements.define("dn-figure", class extends HTMLElement {
    static observedAttributes = ["html"];

    attributeChangedCallback(name, before, html) {
      const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      root.innerHTML = `<style>:host { display: block; } ${dialectNorm.style}</style>${html}`;
      if (this.isConnected) this.connectedCallback();
    }

    connectedCallback() {
      this.shadowRoot?.querySelectorAll(".dn-figure").forEach(dialectNorm.start);
    }
  });

  // The first chart fetches Vega from the page's own server.
  let loading = null;
  dialectNorm.vega = () =>
    (loading ??= new Promise((resolve, reject) => {
      const onerror = fault => ((loading = null), reject(fault));
      const script = { src: "figures/vega.js", onload: () => resolve(window.vegaEmbed), onerror };
      document.head.append(Object.assign(document.createElement("script"), script));
    }));

  // A click on a table's row shows its place on the map.
  document.addEventListener("click", ({ target }) => {
    const cell = target.closest?.(".dn-pane tr")?.querySelector("td");
    if (cell && getSelection().isCollapsed) dialectNorm.point(cell, cell.textContent)?.reveal();
  });
}
