import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { serve } from '../lsp/server';
import { tuneCompiler } from './compiler';
import { nodePlatform } from './platform';

serve(createConnection(ProposedFeatures.all), nodePlatform);
tuneCompiler();
