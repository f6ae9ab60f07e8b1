// Draws the report from the data that src/report/html/html-data.ts describes. Text only ever becomes text nodes, and rows
// are made a page at a time, so that the size of a run hardly affects the time to open it.
/* global button, byId, duration, element, heading, meter, profileView */
const PAGE_ROWS = 100;
const OPEN_FAILURES = 3;
const MAX_TESTS_TO_UNFOLD = 30;
const MAX_BARS_IN_A_LANE = 1000;
/** In the order in which they are shown. */
const OUTCOMES = ['crashed', 'timed-out', 'failed', 'flaky', 'not-run', 'skipped', 'passed'];
const PROBLEMS = OUTCOMES.slice(0, 4);

const run = JSON.parse(byId('data').textContent);
const tests = run.tests.map(([owner, name, outcome, durationMs, device, details]) => ({
  owner: run.classes[owner],
  name,
  outcome,
  durationMs,
  device: run.devices[device],
  ...details,
}));
const views = new Map([
  ...(run.jvm ? [['ART and the JVM', jvmView]] : []),
  ['Tests', testsView],
  ['Slowest', slowestView],
  ['Timeline', timelineView],
  ...(run.profile ? [['Profile', () => profileView(run.profile)]] : []),
  ...(run.sections.length > 0 || run.files
    ? [['Other output', () => [filesBlock(run.files), sectionsBlock(run.sections)]]]
    : []),
]);
/** From the first class to the last, so that a long build does not squeeze the tests into a corner. */
const timeline = {
  from: run.spans.reduce((least, span) => Math.min(least, span.from), run.spans[0]?.from ?? 0),
  to: run.spans.reduce((most, span) => Math.max(most, span.to), 0),
  get length() {
    return this.to - this.from;
  },
};
const state = { view: run.jvm?.causes.length ? 'ART and the JVM' : 'Tests', outcome: 'all' };

const label = (outcome) => outcome.replace('-', ' ');
const number = (value) => value.toLocaleString('en');
const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const simpleName = (name) => name.slice(name.lastIndexOf('.') + 1);
const badge = (outcome) => element('span', `badge ${outcome}`, label(outcome));
const totalTime = (some) => some.reduce((sum, test) => sum + test.durationMs, 0);
const severity = (outcome) => OUTCOMES.indexOf(outcome);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function pagedList(items, rowOf) {
  const list = element('div', 'list');
  let shown = 0;
  const more = button('', showMore);
  function showMore() {
    // Each click doubles the list, so that the end of a long one is within reach.
    const page = items.slice(shown, shown + Math.max(PAGE_ROWS, shown));
    more.remove();
    for (const item of page) list.append(rowOf(item, shown++));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown < items.length) list.append(more);
  }
  showMore();
  return list;
}

function foldingRow(className, summary, bodyOf, isOpen) {
  const row = element('details', className, element('summary', '', ...summary));
  const fill = () => row.children.length === 1 && row.append(element('div', 'body', ...bodyOf()));
  row.addEventListener('toggle', fill);
  row.firstChild.addEventListener('click', fill);
  row.open = isOpen;
  if (isOpen) fill();
  return row;
}

function sectionsBlock(sections) {
  const kinds = new Map(['Expected', 'Actual', 'Rerun'].map((title) => [title, title.toLowerCase()]));
  const blocks = sections.map(([title, text]) =>
    element('div', kinds.get(title), element('h4', '', title), element('pre', '', text)),
  );
  return element('div', 'sections', ...blocks);
}

function filesBlock(files = []) {
  const links = files.map(([name, href]) => element('div', '', Object.assign(element('a', '', name), { href })));
  return element('div', 'sections', links.length > 0 && element('div', '', element('h4', '', 'Files'), ...links));
}

function testBody(test) {
  const attempts = test.attempts ?? [];
  const attemptHeading = ({ verdict, durationMs, device }, index) => {
    const facts = element('span', 'quiet', duration(durationMs), device && ` on ${device}`);
    return element('h3', '', `Attempt ${index + 1}`, badge(verdict), facts);
  };
  return [
    element('p', 'quiet', `${test.owner.name}#${test.name}`, test.device && ` on ${test.device.serial}`),
    test.files && filesBlock(test.files),
    ...attempts.flatMap((attempt, index) => [
      attempts.length > 1 && attemptHeading(attempt, index),
      sectionsBlock(attempt.sections),
    ]),
    test.isCut && element('h4', '', "Some of this test's text did not fit in this page. It is in events.jsonl."),
    !test.isCut && attempts.length === 0 && element('h4', '', 'It printed and logged nothing.'),
    test.rerun && sectionsBlock([['Rerun', test.rerun]]),
  ];
}

function testRow(test, { withClass = true, isOpen = false, longestMs } = {}) {
  const title = element(
    'span',
    'title',
    withClass && `${simpleName(test.owner.name)}#`,
    element('b', '', test.name),
    test.displayName && element('span', 'aside', test.displayName),
    test.repetition && element('span', 'aside', `repetition ${test.repetition}`),
    test.headline && element('span', 'headline', test.headline),
  );
  const where = run.devices.length > 1 && element('span', 'quiet where', test.device?.serial);
  const time = element('span', 'time', duration(test.durationMs));
  const summary = [badge(test.outcome), title, where, longestMs && meter(test.durationMs / longestMs), time];
  return foldingRow('test', summary, () => testBody(test), isOpen);
}

function classRow({ owner, members, byOutcome }, isOpen) {
  const name = simpleName(owner.name);
  const title = element(
    'span',
    'title',
    element('span', 'quiet', owner.name.slice(0, -name.length)),
    element('b', '', name),
  );
  const counts = OUTCOMES.filter((outcome) => byOutcome.has(outcome)).map((outcome) =>
    element('span', `count ${outcome}`, `${number(byOutcome.get(outcome).length)} ${label(outcome)}`),
  );
  const summary = [title, ...counts, element('span', 'time', duration(totalTime(members)))];
  const body = () => [sectionsBlock(owner.sections), pagedList(members, (test) => testRow(test, { withClass: false }))];
  return foldingRow('class', summary, body, isOpen);
}

function classesOf(some) {
  return [...groupBy(some, (test) => test.owner)].map(([owner, members]) => {
    const byOutcome = groupBy(members, (test) => test.outcome);
    return { owner, members, byOutcome, severity: Math.min(...[...byOutcome.keys()].map(severity)) };
  });
}

const chosenDevice = () => run.devices[byId('device').selectedIndex - 1];

function matchingTests() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const device = chosenDevice();
  const textOf = (test) =>
    (test.text ??= `${test.owner.name}#${test.name} ${test.displayName ?? ''} ${test.headline ?? ''}`.toLowerCase());
  return tests.filter(
    (test) =>
      (state.outcome === 'all' || test.outcome === state.outcome) &&
      (device === undefined || test.device === device) &&
      words.every((word) => textOf(test).includes(word)),
  );
}

function noTests() {
  return [element('p', 'empty', tests.length === 0 ? 'No test has a result.' : 'No test matches.')];
}

function testsView() {
  const matching = matchingTests();
  if (matching.length === 0) return noTests();
  const problems = matching.filter((test) => PROBLEMS.includes(test.outcome));
  problems.sort((a, b) => severity(a.outcome) - severity(b.outcome));
  const classes = classesOf(matching).sort(
    (a, b) => a.severity - b.severity || a.owner.name.localeCompare(b.owner.name),
  );
  const isOpen = classes.length === 1 || matching.length <= MAX_TESTS_TO_UNFOLD;
  const flaky = problems.filter((test) => test.outcome === 'flaky').length;
  const counts = [
    problems.length > flaky && `${number(problems.length - flaky)} failing`,
    flaky && `${number(flaky)} flaky`,
  ];
  const problemRow = (test) => testRow(test, { isOpen: problems.length <= OPEN_FAILURES });
  return [
    problems.length > 0 && heading('Failures and crashes', counts.filter(Boolean).join(', ')),
    problems.length > 0 && Object.assign(pagedList(problems, problemRow), { id: 'problems' }),
    heading('By class', `${plural(matching.length, 'test')} in ${plural(classes.length, 'class', 'classes')}`),
    Object.assign(
      pagedList(classes, (group) => classRow(group, isOpen)),
      { id: 'classes' },
    ),
  ];
}

function differenceRow([className, name, onArt, onJvm]) {
  const title = element('span', 'title', `${simpleName(className)}#`, element('b', '', name));
  const body = () => [
    element('p', 'quiet', `${className}#${name}`),
    sectionsBlock(Object.entries({ 'On ART': onArt, 'On the JVM': onJvm })),
  ];
  return foldingRow('test', [title], body, false);
}

function causeRow({ title, advice, isExplained, tests: members }) {
  const amount = element('span', `badge ${isExplained ? 'failed' : 'flaky'}`, plural(members.length, 'test'));
  const text = element('span', 'title', element('b', '', title), advice && element('span', 'advice', advice));
  return foldingRow('class', [amount, text], () => [pagedList(members, differenceRow)], false);
}

function jvmView() {
  const { headline, causes } = run.jvm;
  return [
    heading('Differences by cause', headline),
    causes.length > 0 && Object.assign(pagedList(causes, causeRow), { id: 'causes' }),
  ];
}

function slowestView() {
  const slowest = matchingTests().sort((a, b) => b.durationMs - a.durationMs);
  if (slowest.length === 0) return noTests();
  return [
    heading('Slowest tests', `${duration(totalTime(slowest))} in all`),
    pagedList(slowest, (test) => testRow(test, { longestMs: slowest[0].durationMs })),
  ];
}

function timelineView() {
  const spansByDevice = groupBy(run.spans, (span) => run.devices[span.device]);
  const devices = run.devices.filter((device) => (chosenDevice() ?? device) === device);
  if (devices.length === 0) return [element('p', 'empty', 'No device took part.')];
  return devices.flatMap((device) => {
    const lanes = [...groupBy(spansByDevice.get(device) ?? [], (span) => span.lane).values()];
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((part) =>
      element('span', '', duration(timeline.from + part * timeline.length)),
    );
    const departures = device.departures.map(({ at, reason }) =>
      element('p', 'quiet', `Left at ${duration(at)}: ${reason}`),
    );
    return [
      heading(device.serial, device.model && `${device.model} · API ${device.apiLevel} · ${device.abi}`),
      element(
        'div',
        'list timeline',
        ...lanes.map((spans) => laneRow(spans, device)),
        element('div', 'axis', ...ticks),
        ...departures,
      ),
    ];
  });
}

/** Joins neighbours that are too short to tell apart. */
function barsOf(spans) {
  const bars = [];
  for (const span of spans) {
    const last = bars.at(-1);
    if (last === undefined || span.to - last.from > timeline.length / MAX_BARS_IN_A_LANE)
      bars.push({ ...span, more: 0 });
    else Object.assign(last, { to: span.to, failed: last.failed || span.failed, more: last.more + 1 });
  }
  return bars;
}

function laneRow(spans, device) {
  const percent = (ms) => `${(100 * ms) / (timeline.length || 1)}%`;
  const place = (at) => percent(Math.min(Math.max(at - timeline.from, 0), timeline.length));
  const lane = element('div', 'lane');
  for (const { className, from, to, failed, more } of barsOf(spans)) {
    const { name } = run.classes[className];
    const isWide = to - from > timeline.length / 30;
    const bar = button(failed ? 'failed' : 'passed', () => showClass(name), isWide && simpleName(name));
    bar.title = `${name}${more > 0 ? ` and ${more} more` : ''}: ${duration(to - from)}${failed ? ', with failures' : ''}`;
    Object.assign(bar.style, { left: place(from), width: percent(to - from) });
    lane.append(bar);
  }
  for (const { at } of device.departures) lane.appendChild(element('div', 'departure')).style.left = place(at);
  return lane;
}

function showClass(name) {
  byId('search').value = `${name}#`;
  show({ view: 'Tests', outcome: 'all' });
}

function show(changes) {
  Object.assign(state, changes);
  for (const tab of byId('tabs').children) tab.setAttribute('aria-selected', tab.textContent === state.view);
  for (const total of byId('totals').children) total.setAttribute('aria-pressed', total.className === state.outcome);
  byId('view').replaceChildren(...views.get(state.view)().filter(Boolean));
}

/** Only the lists of tests heed the search and the verdict. */
function filter(changes) {
  show({ ...changes, view: state.view === 'Slowest' ? 'Slowest' : 'Tests' });
}

function drawHeader() {
  const byOutcome = groupBy(tests, (test) => test.outcome);
  const countOf = (outcome) => (outcome === 'all' ? tests.length : (byOutcome.get(outcome)?.length ?? 0));
  const failing = countOf('failed') + countOf('crashed') + countOf('timed-out');
  let verdict = run.status === undefined ? 'The run did not finish' : 'The run failed';
  if (failing > 0) verdict = `${number(failing)} of ${plural(tests.length, 'test')} failed`;
  else if (run.status === 0) verdict = `${plural(countOf('passed') + countOf('flaky'), 'test')} passed`;
  Object.assign(byId('verdict'), { textContent: verdict, className: run.status === 0 ? 'passed' : 'failed' });
  document.title = `${verdict} · artrun`;

  const [only] = run.devices;
  const devices =
    run.devices.length === 1 && only.model
      ? `${only.model}, API ${only.apiLevel}`
      : plural(run.devices.length, 'device');
  const started =
    run.startedAt && new Date(run.startedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const shard = run.shard && `shard ${run.shard.index}/${run.shard.count}`;
  byId('facts').textContent = ['artrun', started, duration(run.durationMs), devices, shard].filter(Boolean).join(' · ');

  for (const outcome of OUTCOMES.filter(countOf))
    byId('proportions').appendChild(element('div', outcome)).style.flexGrow = countOf(outcome);
  for (const outcome of ['all', ...OUTCOMES]) {
    const choose = () => filter({ outcome: state.outcome === outcome ? 'all' : outcome });
    const total = button(outcome, choose, element('b', '', number(countOf(outcome))), label(outcome));
    total.disabled = countOf(outcome) === 0;
    byId('totals').append(total);
  }
  for (const notice of run.notices) byId('notices').append(element('li', '', notice));
}

function wireControls() {
  for (const view of views.keys())
    byId('tabs')
      .appendChild(button('', () => show({ view }), view))
      .setAttribute('role', 'tab');
  byId('device').append(new Option('All devices'), ...run.devices.map(({ serial }) => new Option(serial)));
  byId('device').hidden = run.devices.length < 2;
  byId('device').onchange = () => show();
  byId('search').oninput = () => filter();
  byId('theme').onclick = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    style.colorScheme = isDark ? 'light' : 'dark';
  };
  document.onkeydown = (event) => {
    if (event.key !== '/' || event.target === byId('search')) return;
    event.preventDefault();
    byId('search').focus();
  };
}

drawHeader();
wireControls();
show();
