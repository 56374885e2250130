import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { serve } from '../lsp/server';
import { nodePlatform } from './platform';

serve(createConnection(ProposedFeatures.all), nodePlatform);
