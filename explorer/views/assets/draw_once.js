// Streamlit draws each chart twice: unseen at a default width, and again once it has measured the
// page. This measures for the first drawing, so that the second has nothing left to do.

const LATE_SETTINGS = ["height", "clickmode", "hovermode", "dragmode"]; // may come with the width

export default function () {
  if (window.drawsOnce) return;
  window.drawsOnce = true;
  if (window.Plotly) return drawOnce(window.Plotly);
  let library; // Streamlit loads Plotly along with the first chart
  Object.defineProperty(window, "Plotly", { get: () => library, set: (loaded) => drawOnce((library = loaded)) });
}

function drawOnce(Plotly) {
  const draw = Plotly.react;
  const stages = new WeakMap();
  Plotly.react = (plot, figure, ...rest) => {
    const { layout } = figure;
    const stage = stages.get(plot);
    stages.delete(plot);
    if (layout && !layout.width && plot.parentElement?.clientWidth) {
      stages.set(plot, "drawn");
      return draw(plot, { ...figure, layout: { ...layout, width: plot.parentElement.clientWidth } });
    }
    if (stage === "drawn" && layout && isAlike(plot.layout, layout)) {
      stages.set(plot, "measured");
      plot.layout.width = layout.width;
      return Promise.resolve(plot);
    }
    // Streamlit then hands the plot's own figure back to it.
    if (stage === "measured" && layout === plot.layout) return Promise.resolve(plot);
    return draw(plot, figure, ...rest);
  };
}

function isAlike(drawn, wanted) {
  return Math.abs(drawn.width - wanted.width) <= 1 && LATE_SETTINGS.every((name) => drawn[name] === wanted[name]);
}
