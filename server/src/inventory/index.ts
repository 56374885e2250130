export { gapsIn } from './gaps';
export { listStorage, type InventoryItem } from './items';
export { totalsByClass } from './totals';
