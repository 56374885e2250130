export { CONFIGURATION_NAMES, readConfiguration, RELEASE_SPAN, type Configuration } from './configuration';
export { completeConfiguration, configurationSchema } from './schema';
