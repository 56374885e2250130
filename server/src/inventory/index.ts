export { gapsIn } from './gaps';
export { listStorage, type InventoryItem } from './items';
export { countStorageObjects, totalsByClass } from './totals';
