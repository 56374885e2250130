export { gapsIn } from './gaps';
export { listStorage, type InventoryItem } from './items';
export { countStorageObjects, sumOf, totalsOf, type Total } from './totals';
export { hasStorage, rowsBelow, type Grouping, type Inventory, type RowIcon, type StorageRow } from './tree';
export { backupText, countOf, fateText, hasBackup, sizeText } from './words';
