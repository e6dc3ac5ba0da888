// The player and the gallery as Streamlit components.

const MOUNTED = new WeakMap();

function loadPlotly(url) {
  window.lsoPlotly ??= new Promise((resolve, reject) => {
    document.head.append(el("script", { src: url, onload: () => resolve(window.Plotly), onerror: reject }));
  });
  return window.lsoPlotly;
}

function isDarkApp(node) {
  const color = getComputedStyle(node).getPropertyValue("--st-background-color").trim();
  return parseInt(color.slice(3, 5), 16) < 128;
}

// A real link, which on a plain click changes page without reloading the app.
function appLink(name, send) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    send({ go: name });
  };
  return { href: name, onclick };
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!MOUNTED.has(parentElement)) MOUNTED.set(parentElement, { root: parentElement.appendChild(el("div.lso.waiting")) });
  const mount = MOUNTED.get(parentElement);
  mount.send = (request) => setTriggerValue("request", request);
  loadPlotly(data.plotly).then((plotly) => {
    if (!MOUNTED.has(parentElement)) return;
    const dark = isDarkApp(mount.root);
    const send = (request) => mount.send(request);
    if (data.chapters) return drawGallery(mount.root, plotly, data.chapters, (name) => appLink(name, send), dark);
    mount.editor ??= new Editor(mount.root, plotly, send);
    mount.editor.receive(data, dark);
  });
  return () => {
    mount.editor?.destroy();
    mount.root.remove();
    MOUNTED.delete(parentElement);
  };
}
