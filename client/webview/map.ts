// The map's page. The drawing arrives as data and is built node by node, so a name can only ever be text.
import type { MapResult, SvgElement } from '../../server/src/protocol';
import type { FromPage, MapChoice, ToPage } from '../src/map/page';
import './map.css';
import { inReadingOrder, move, type Spot } from './moves';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const ZOOM_STEP = 1.2;

const editor = acquireVsCodeApi();
const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const canvas = part('canvas');
const summary = part('summary');
const folder = part('folder');
const filter = part<HTMLInputElement>('filter');
const scope = part<HTMLSelectElement>('scope');
const show = part<HTMLSelectElement>('show');

let spots: Spot[] = [];
let current: Spot | undefined;
let drawn = '';
let drawnTitle: string | undefined;
let drawnFilter = '';
/** The filter whose first result gets the focus as soon as it is drawn. */
let filterToEnter: string | undefined;
let cursorId: string | undefined;
let zoom = 1;
let laidOutFor: number | undefined;

function build({ tag, attributes, children }: SvgElement): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.map((child) => (typeof child === 'string' ? child : build(child))));
  return element;
}

/** Scales the drawing, and asks for one that fits if the room for it has changed. */
function resize(): void {
  const svg = canvas.querySelector('svg');
  const { width = 0, height = 0 } = svg?.viewBox.baseVal ?? {};
  svg?.setAttribute('width', String(width * zoom));
  svg?.setAttribute('height', String(height * zoom));
  const room = Math.floor(canvas.clientWidth / zoom);
  if (room !== laidOutFor) editor.postMessage({ type: 'resize', width: (laidOutFor = room) });
}

function setZoom(scale: number): void {
  zoom = Math.max(0.4, Math.min(3, scale));
  resize();
}

const ZOOMS = { smaller: (): void => setZoom(zoom / ZOOM_STEP), larger: (): void => setZoom(zoom * ZOOM_STEP) };
const KEYS = new Map([
  ['-', ZOOMS.smaller],
  ['+', ZOOMS.larger],
  ['=', ZOOMS.larger],
  ['0', () => setZoom(1)],
  ['/', () => filter.select()],
]);

const scrollTo = (spot: Spot | undefined): void =>
  spot?.element.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** The map is one stop for the Tab key, at this node. */
function makeCurrent(spot: Spot | undefined): void {
  current?.element.setAttribute('tabindex', '-1');
  current = spot;
  spot?.element.setAttribute('tabindex', '0');
}

/** No arrow leads to a class, so this shows who uses it. */
function markRelated(spot: Spot | undefined): void {
  for (const { element, id, uses } of spots)
    element.classList.toggle('related', spot !== undefined && (spot.uses.includes(id) || uses.includes(spot.id)));
}

function render({ drawing, places }: MapResult, title: string): void {
  const hadFocus =
    document.hasFocus() &&
    (canvas.contains(document.activeElement) || (drawn === '' && document.activeElement === document.body));
  const text = JSON.stringify(drawing);
  if (text !== drawn) canvas.replaceChildren(build(drawing));
  drawn = text;
  canvas.firstElementChild?.setAttribute('role', 'application');
  canvas.firstElementChild?.setAttribute('aria-label', 'Storage map');
  canvas.firstElementChild?.setAttribute('aria-describedby', 'keys');
  resize();

  const elements = new Map(
    Array.from(canvas.querySelectorAll<SVGGElement>('.node'), (element) => [element.dataset.id, element]),
  );
  spots = inReadingOrder(places.map((place) => ({ ...place, element: elements.get(place.id) as SVGGElement })));
  for (const { element, location, atCursor } of spots) {
    element.setAttribute('role', location ? 'link' : 'img');
    element.setAttribute('tabindex', '-1');
    element.classList.toggle('at-cursor', atCursor);
  }
  const atCursor = spots.find((spot) => spot.atCursor);
  const moved = atCursor?.id === cursorId ? undefined : atCursor;
  cursorId = atCursor?.id;
  makeCurrent(moved ?? spots.find(({ id }) => id === current?.id) ?? spots[0]);
  if (hadFocus) current?.element.focus({ preventScroll: true });
  // Trouble is at the top, and is what a map is opened for.
  if (title === drawnTitle) scrollTo(moved);
  else canvas.scrollTo(0, 0);
  drawnTitle = title;
}

const spotOf = ({ target }: Event): Spot | undefined => spots.find(({ element }) => element.contains(target as Node));

canvas.addEventListener('focusin', (event) => makeCurrent(spotOf(event) ?? current));
for (const type of ['focusin', 'mouseover']) canvas.addEventListener(type, (event) => markRelated(spotOf(event)));
canvas.addEventListener('click', (event) => {
  const spot = spotOf(event);
  if (spot) editor.postMessage({ type: 'reveal', id: spot.id, keepFocus: false });
});
canvas.addEventListener('keydown', (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
  const next = move(event.key, current, spots);
  if (next) {
    next.element.focus({ preventScroll: true });
    scrollTo(next);
  } else if (event.key === 'Enter' || event.key === ' ')
    editor.postMessage({ type: 'reveal', id: current.id, keepFocus: event.key === ' ' });
  else if (KEYS.has(event.key)) KEYS.get(event.key)?.();
  else return;
  event.preventDefault();
});

for (const [id, action] of Object.entries(ZOOMS)) part(id).addEventListener('click', action);
for (const control of [scope, show, filter]) {
  control.addEventListener('input', () => {
    editor.postMessage({
      type: 'choose',
      choice: { scope: scope.value, show: show.value, filter: filter.value } as MapChoice,
    });
    canvas.scrollTo(0, 0);
  });
}
/** The filter keeps whole chains, so the first box is not always one that has the typed name. */
function focusFirstResult(): void {
  const [word = ''] = filter.value.toLowerCase().trim().split(/\s+/);
  const first =
    spots.find(({ element }) => element.querySelector('.name')?.textContent?.toLowerCase().includes(word)) ?? spots[0];
  first?.element.focus({ preventScroll: true });
  scrollTo(first);
}

filter.addEventListener('keydown', (event) => {
  if (event.isComposing || (event.key !== 'Enter' && event.key !== 'ArrowDown')) return;
  event.preventDefault();
  // The results for the last letters may still be on their way.
  if (filter.value === drawnFilter) focusFirstResult();
  else filterToEnter = filter.value;
});
// Coming back to the panel leaves nothing focused, and the arrow keys would then do nothing.
window.addEventListener(
  'focus',
  () => document.activeElement === document.body && current?.element.focus({ preventScroll: true }),
);
window.addEventListener('resize', resize);
window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'failure') summary.textContent = data.message;
  if (data.type !== 'map') return;
  folder.textContent = data.folderName ?? '';
  folder.hidden = data.folderName === undefined;
  // The answer to an earlier keystroke must not undo a later one.
  if (document.activeElement !== filter || !document.hasFocus()) filter.value = data.choice.filter ?? '';
  scope.value = data.choice.scope;
  show.value = data.choice.show;
  if (summary.textContent !== data.map.summary) summary.textContent = data.map.summary;
  render(data.map, data.title);
  drawnFilter = data.choice.filter ?? '';
  if (drawnFilter !== filterToEnter) return;
  filterToEnter = undefined;
  if (filter.value === drawnFilter) focusFirstResult();
});
resize();
