// The map's page. The drawing arrives as data and is built node by node, so a name can only ever be text.
import type { MapResult } from '../../server/src/lsp/map';
import type { SvgElement } from '../../server/src/map';
import type { FromPage, MapChoice, ToPage } from '../src/map-page';
import './map.css';
import { inReadingOrder, move, type Spot } from './moves';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

/** Below this, fitting the width would make the text too small to read, and the map scrolls instead. */
const SMALLEST_FIT = 0.8;
const ZOOM_STEP = 1.2;

const editor = acquireVsCodeApi();
const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const [canvas, summary, details] = [part('canvas'), part('summary'), part('details')];
const [scope, show] = [part<HTMLSelectElement>('scope'), part<HTMLSelectElement>('show')];

let spots: Spot[] = [];
let current: Spot | undefined;
let drawn = '';
let cursorId: string | undefined;
/** Undefined while the map fits itself to the page. */
let zoom: number | undefined;

function build({ tag, attributes, children }: SvgElement): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.map((child) => (typeof child === 'string' ? child : build(child))));
  return element;
}

/** Returns the scale in force. */
function resize(): number {
  const svg = canvas.querySelector('svg');
  const { width = 0, height = 0 } = svg?.viewBox.baseVal ?? {};
  const scale = zoom ?? Math.max(SMALLEST_FIT, Math.min(1, canvas.clientWidth / (width + 1)));
  svg?.setAttribute('width', String(width * scale));
  svg?.setAttribute('height', String(height * scale));
  return scale;
}

function setZoom(scale: number): void {
  zoom = Math.max(0.2, Math.min(3, scale));
  resize();
}

const ZOOMS = {
  smaller: (): void => setZoom(resize() / ZOOM_STEP),
  larger: (): void => setZoom(resize() * ZOOM_STEP),
  fit: (): void =>
    setZoom(Math.min(1, canvas.clientWidth / ((canvas.querySelector('svg')?.viewBox.baseVal.width ?? 0) + 1))),
};
const ZOOM_KEYS = new Map([
  ['-', ZOOMS.smaller],
  ['+', ZOOMS.larger],
  ['=', ZOOMS.larger],
  ['0', ZOOMS.fit],
]);

const descriptionOf = (spot: Spot | undefined): string => spot?.element.querySelector('title')?.textContent ?? '';
const scrollTo = (spot: Spot | undefined): void =>
  spot?.element.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** The map is one stop for the Tab key, at this node. */
function makeCurrent(spot: Spot | undefined): void {
  current?.element.setAttribute('tabindex', '-1');
  current = spot;
  spot?.element.setAttribute('tabindex', '0');
  details.textContent = descriptionOf(spot);
}

function render({ drawing, places }: MapResult): void {
  const hadFocus = document.hasFocus() && (canvas.contains(document.activeElement) || drawn === '');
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
  scrollTo(moved);
}

const spotOf = ({ target }: Event): Spot | undefined => spots.find(({ element }) => element.contains(target as Node));

canvas.addEventListener('focusin', (event) => makeCurrent(spotOf(event) ?? current));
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
  else if (ZOOM_KEYS.has(event.key)) ZOOM_KEYS.get(event.key)?.();
  else return;
  event.preventDefault();
});

for (const [id, action] of Object.entries(ZOOMS)) part(id).addEventListener('click', action);
for (const select of [scope, show]) {
  select.addEventListener('change', () =>
    editor.postMessage({ type: 'choose', choice: { scope: scope.value, show: show.value } as MapChoice }),
  );
}
// Coming back to the panel leaves nothing focused, and the arrow keys would then do nothing.
window.addEventListener(
  'focus',
  () => document.activeElement === document.body && current?.element.focus({ preventScroll: true }),
);
window.addEventListener('resize', resize);
window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.type === 'failure') summary.textContent = data.message;
  if (data.type !== 'map') return;
  scope.value = data.choice.scope;
  show.value = data.choice.show;
  if (summary.textContent !== data.map.summary) summary.textContent = data.map.summary;
  render(data.map);
});
editor.postMessage({ type: 'ready' });
