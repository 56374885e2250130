import { stringify } from 'yaml';

export const resource = (apiVersion, kind, metadata, spec) => stringify({ apiVersion, kind, metadata, spec });
