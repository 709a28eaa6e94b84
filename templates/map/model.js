// The data, and questions about it. Keys are described at MapView in src/code/engine/map/views.ts.
export const $ = (id) => document.getElementById(id);
export const data = JSON.parse($("data").textContent);
export const { files, cycles } = data;
export const views = new Map(data.views);
export const byPath = new Map(files.map((file) => [file.path, file]));
for (const file of files) file.usedBy = [];
files.forEach((file, id) => file.uses.forEach((target) => files[target].usedBy.push(id)));
for (const cycle of cycles) for (const id of cycle.files) files[id].cycle = cycle;

/** Makes an element. Children are nodes or text, so no name is ever read as markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

export function count(amount, noun, plural = `${noun}s`) {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? noun : plural}`;
}

export function holds(key, path) {
  if (!views.has(key)) return path === key;
  if (!key.endsWith("*")) return path.startsWith(key);
  return path.startsWith(key.slice(0, -1)) && !path.includes("/", key.length - 1);
}

export function filesOf(key) {
  return views.has(key) ? files.filter(({ path }) => holds(key, path)) : [byPath.get(key)];
}

/** A key's name, as seen from inside a view. */
export function labelOf(key, view = "") {
  const folder = view.replace(/\*$/, "");
  const label = key.startsWith(folder) ? key.slice(folder.length) : key;
  return label === "*" ? "loose files" : label || data.name;
}

/** The innermost view that has a card for a key. */
function viewShowing(key) {
  return [...views.keys()].filter((view) => views.get(view).cards.includes(key))
    .sort((a, b) => b.length - a.length)[0];
}

export function hrefOf(view, chosen) {
  return `#${new URLSearchParams(chosen ? { view, chosen } : { view })}`;
}

/** The address that shows a key among its neighbours, staying in `view` if it has the card. */
export function hrefShowing(key, view) {
  const shown = views.get(view)?.cards.includes(key) ? view : viewShowing(key);
  return shown === undefined ? hrefOf(key) : hrefOf(shown, key);
}
