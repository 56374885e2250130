import { parentPort } from 'node:worker_threads';
import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { serveReader } from './reader-thread';
import { serve } from './server';

// The server starts its own bundle again as the thread that reads files.
if (parentPort) serveReader(parentPort);
else serve(createConnection(ProposedFeatures.all));
