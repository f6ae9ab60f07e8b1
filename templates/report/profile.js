// The page of `artrun run --profile` and `artrun bench --profile`. Its data is a list of titles and profiles.
/* global byId, element, profileView */
const profiles = JSON.parse(byId('data').textContent);

function showChosen() {
  const [, profile] = profiles[byId('choice').selectedIndex] ?? [];
  byId('view').replaceChildren(...(profile ? profileView(profile) : [element('p', 'empty', 'No VM left a trace.')]));
}

byId('choice').append(...profiles.map(([title]) => new Option(title)));
byId('choice').onchange = showChosen;
showChosen();
