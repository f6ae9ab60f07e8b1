// A profile's flame graph and hottest methods. Callers are above what they call, and a click zooms in.
/* global button, duration, element, heading, meter */
/* exported profileView */
const FLAME_ROW_PIXELS = 20;
const LEAST_DRAWN_SHARE = 0.002;
/** What is not the user's own is drawn in grey. */
const PLATFORM_CODE =
  /^(java|javax|sun|jdk|dalvik|libcore|android|com\.android\.(i18n|icu|internal|okhttp|org)|kotlin|junit|org\.junit|org\.openjdk\.jmh|dev\.artrun)\./;

function callTree({ totalMicroseconds, calls }) {
  const root = { name: 'all threads', total: totalMicroseconds, callees: [], isThread: true };
  const path = [root];
  for (const [depth, name, total] of calls) {
    const caller = path[depth];
    if (caller === undefined) continue;
    const call = { name, total, caller, callees: [], isThread: depth === 0 };
    caller.callees.push(call);
    path.splice(depth + 1, Infinity, call);
  }
  return root;
}

function hueOf(method) {
  const owner = method.slice(0, method.lastIndexOf('.'));
  return [...owner].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 50, 0);
}

function flameGraph(root) {
  const graph = element('div', 'flame');
  const share = (call) => `${((100 * call.total) / root.total).toFixed(1)}%`;

  function frame(call, row, left, width) {
    const isOwn = !call.isThread && !PLATFORM_CODE.test(call.name);
    const label = call.isThread ? call.name : call.name.split('.').slice(-2).join('.');
    const bar = button(isOwn ? 'own' : '', () => zoomTo(call), label);
    bar.title = `${call.name}: ${duration(call.total / 1000)}, ${share(call)}`;
    Object.assign(bar.style, { top: `${row * FLAME_ROW_PIXELS}px`, left: `${100 * left}%`, width: `${100 * width}%` });
    bar.style.setProperty('--hue', hueOf(call.name));
    return bar;
  }

  /** Of a chain of the platform's calls with nothing beside it, such as JUnit's way to a test, only the ends are drawn. */
  function shownCallees(call) {
    const isLink = (each) =>
      PLATFORM_CODE.test(each.name) &&
      each.callees.length === 1 &&
      PLATFORM_CODE.test(each.callees[0].name) &&
      each.callees[0].total >= each.total * 0.99;
    return call.callees.map((callee) => {
      while (PLATFORM_CODE.test(call.name) && isLink(callee)) [callee] = callee.callees;
      return callee;
    });
  }

  function zoomTo(chosen) {
    const above = [...new Set([root, chosen.caller])].filter((call) => call && call !== chosen);
    const bars = above.map((call, row) => frame(call, row, 0, 1));
    let rows = 0;
    const draw = (call, row, left) => {
      const width = call.total / chosen.total;
      if (width < LEAST_DRAWN_SHARE) return;
      bars.push(frame(call, row, left, width));
      rows = Math.max(rows, row + 1);
      for (const callee of shownCallees(call)) {
        draw(callee, row + 1, left);
        left += callee.total / chosen.total;
      }
    };
    draw(chosen, above.length, 0);
    graph.style.height = `${rows * FLAME_ROW_PIXELS}px`;
    graph.replaceChildren(...bars);
    graph.parentElement?.scrollTo(0, 0);
  }

  zoomTo(root);
  return element('div', 'list flame-window', graph);
}

function profileView(profile) {
  const { totalMicroseconds: all, hottest } = profile;
  if (all === 0) return [element('p', 'empty', 'The run was too short for a sample.')];
  const percent = (microseconds) => `${((100 * microseconds) / all).toFixed(1)}%`;
  const rows = hottest.map(({ method, self, total }) =>
    element(
      'div',
      'hot',
      element('span', 'title', method),
      meter(self / hottest[0].self),
      element('span', 'time', `${percent(self)} self`),
      element('span', 'time', `${percent(total)} total`),
    ),
  );
  return [
    heading('Flame graph', `${duration(all / 1000)} of CPU. Click a call to zoom in, and the top row to zoom out.`),
    flameGraph(callTree(profile)),
    heading('Hottest methods'),
    Object.assign(element('div', 'list', ...rows), { id: 'hottest' }),
  ];
}
