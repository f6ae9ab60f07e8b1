// What every page is built from. Text only ever becomes text nodes.
/* exported button, byId, duration, heading, meter */
const byId = (id) => document.getElementById(id);
const heading = (title, note) => element('h2', '', title, element('span', 'quiet', note));

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, onclick, ...children) {
  return Object.assign(element('button', className, ...children), { type: 'button', onclick });
}

function duration(ms) {
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(2)) : Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

function meter(fraction) {
  const bar = element('div');
  bar.style.width = `${fraction * 100}%`;
  return element('span', 'meter', bar);
}
