// Draws a page's Mermaid blocks. Mermaid is large, so only a page that has one loads it.
"use strict";
{
  const blocks = [...document.querySelectorAll("code.language-mermaid")];
  const draw = async () => {
    mermaid.initialize({startOnLoad: false, flowchart: {nodeSpacing: 20, rankSpacing: 30}});
    for (const [number, code] of blocks.entries()) {
      const diagram = document.createElement("div");
      diagram.className = "diagram";
      diagram.innerHTML = (await mermaid.render(`diagram-${number}`, code.textContent)).svg;
      // To fit a phone it may shrink until its text is 10 px high. Beyond that it scrolls.
      const picture = diagram.firstElementChild;
      picture.style.minWidth = `${(picture.viewBox.baseVal.width * 10) / 16}px`;
      code.closest("pre").replaceWith(diagram);
    }
  };
  if (blocks.length) {
    const script = document.createElement("script");
    script.src = `${path_to_root}mermaid.min.js`;
    script.onload = draw;
    document.head.append(script);
  }
}
