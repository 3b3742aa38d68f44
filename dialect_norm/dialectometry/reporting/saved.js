// What a saved page does for want of a server: it unpacks its libraries, and makes a figure's PNG and PDF from its SVG.
(() => {
  const DPI = 300;
  const POINTS = 0.75; // a pixel
  const FONT = "DejaVuSans";

  const unpacked = text => {
    const packed = new Blob([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))]);
    return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
  };
  const held = name => unpacked(document.getElementById(`dn-${name}`).textContent);
  const run = async name =>
    document.head.append(Object.assign(document.createElement("script"), { text: await held(name).text() }));
  const once = (load, loading) => () => (loading ??= load());

  async function png(svg) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
    await image.decode();
    // Browsers refuse a canvas with a longer side.
    const scale = Math.min(DPI / 96, 16000 / Math.max(image.width, image.height));
    const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return canvas.convertToBlob();
  }

  // The page needs the font too, since svg2pdf has the browser measure the texts that it aligns.
  const printing = once(async () => {
    const [font] = await Promise.all([held("font").arrayBuffer(), run("pdf")]);
    document.fonts.add(await new FontFace(FONT, font).load());
    return Array.from(new Uint8Array(font), byte => String.fromCharCode(byte)).join("");
  });

  async function pdf(svg) {
    const font = await printing();
    const picture = new DOMParser().parseFromString(await svg.text(), "image/svg+xml").documentElement;
    for (const element of [picture, ...picture.querySelectorAll("text")]) {
      element.setAttribute("font-family", FONT);
      element.removeAttribute("font-weight");
    }
    // svg2pdf would paint a shape that is used again in black.
    for (const use of picture.querySelectorAll("use")) {
      const shape = picture.querySelector(use.href.baseVal).cloneNode();
      for (const { name, value } of use.attributes) shape.setAttribute(name, value);
      shape.removeAttribute("id");
      use.replaceWith(shape);
    }
    const [width, height] = ["width", "height"].map(side => POINTS * picture.getAttribute(side));
    const orientation = width > height ? "landscape" : "portrait";
    const settings = { unit: "pt", format: [width, height], orientation, compress: true, putOnlyUsedFonts: true };
    const file = new jspdf.jsPDF({ ...settings, floatPrecision: 4 });
    file.addFileToVFS(FONT, font);
    file.addFont(FONT, FONT, "normal");
    file.setFont(FONT);
    await file.svg(picture, { width, height });
    return file.output("blob");
  }

  dialectNorm.vega = once(() => run("vega").then(() => window.vegaEmbed));
  dialectNorm.contents = async function contents(link) {
    if (link.dataset.packed) return unpacked(link.dataset.packed).blob();
    return { png, pdf }[link.dataset.made](await contents(link.parentNode.querySelector('[download$=".svg"]')));
  };
})();
