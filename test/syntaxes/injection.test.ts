// Against the older TextMate bundle's grammar, which Red Hat's YAML extension also ships.
import { testInjection } from './cases';

testInjection(() => [new URL('../../node_modules/tm-grammars/grammars/yaml.json', import.meta.url)]);
