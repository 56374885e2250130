// The report on pasted text, with each line told as the line that the user pasted.
import { fetchEvidence } from '../../cluster/kubectl';
import type { FileView } from '../../workspace/view';
import { Workspace } from '../../workspace/workspace';
import type { NextAction } from '../explanation';
import {
  reportOn,
  summaryOf,
  type Explainer,
  type ReportedObject,
  type ReportPlace,
  type StatusReport,
} from '../report';
import { unreadAt } from './reading';
import { readTranscript, type Transcript } from './transcript';

const WHAT_TO_PASTE =
  'Nothing here could be read as Kubernetes storage. Paste the output of kubectl describe, get or events for a claim or its pod, or the error message.';
const PARTIAL_FORMS =
  "Tables, descriptions and messages leave out fields, such as a claim's request, so they can hide trouble. To be sure, fetch the objects and explain the output.";
/** A manifest of any kind counts as read, even if it says nothing of storage. */
const MANIFEST = /\bapiVersion"?:/;

const keyOf = ({ uri, line }: ReportPlace): string => `${line} ${uri}`;

const byStateAndLine = (a: ReportedObject, b: ReportedObject): number =>
  Number(b.state === 'stuck') - Number(a.state === 'stuck') || a.uri.localeCompare(b.uri) || a.line - b.line;

function reportOnTranscript(transcript: Transcript, settings: FileView, explain: Explainer): StatusReport {
  const { file, lines, cutLines, hasPrintedObjects, namespace } = transcript;
  const { uri, text } = file;
  const workspace = Workspace.empty().with([{ uri, text, sourceFile: file }]);
  const report = reportOn(
    [{ ...settings, uri, sourceFile: file, workspace, lookup: workspace.lookupFor(uri) }],
    explain,
  );

  const placed = <T extends ReportPlace>(item: T): T => {
    const at = lines[item.line - 1]?.at ?? { uri: settings.uri, line: 1 };
    return { ...item, uri: at.uri, line: at.line };
  };
  const isWritten = ({ line }: ReportPlace): boolean => !lines[line - 1]?.isImplied;
  const placedEntry = (entry: ReportedObject): ReportedObject => ({
    ...placed(entry),
    problems: entry.problems.map((problem) => ({
      ...problem,
      evidence: problem.evidence.filter(isWritten).map(placed),
    })),
    affected: entry.affected.map(placed),
  });
  const cut = new Set(cutLines.map(keyOf));
  const seemsWell = report.healthy.length > 0 || report.troubled.length === 0;
  const notes: NextAction[] =
    hasPrintedObjects && seemsWell ? [{ text: PARTIAL_FORMS, command: fetchEvidence(namespace) }] : [];
  const counted = {
    troubled: report.troubled.map(placedEntry).sort(byStateAndLine),
    healthy: report.healthy.map(placedEntry).filter((entry) => !cut.has(keyOf(entry))),
    withoutStatus: report.withoutStatus,
    unread: [...report.unread.map(placed), ...transcript.unread],
    notes: [...report.notes, ...notes],
  };
  const nothing = hasPrintedObjects ? 'Nothing here shows trouble with storage.' : undefined;
  return { ...counted, summary: summaryOf(counted, nothing) };
}

/** The report on files in any form that kubectl prints. They are taken for one cluster. */
export function reportOnPasted(files: readonly FileView[], explain: Explainer): StatusReport {
  const [first] = files;
  const transcript = readTranscript(files.map(({ sourceFile }) => sourceFile));
  const report = first && transcript ? reportOnTranscript(transcript, first, explain) : reportOn(files, explain);
  const hasFindings = report.troubled.length + report.healthy.length + report.withoutStatus + report.unread.length > 0;
  const sources = transcript ? [transcript.file] : files.map(({ sourceFile }) => sourceFile);
  if (!first || hasFindings || sources.some(({ text }) => MANIFEST.test(text))) return report;
  const isEmpty = files.every(({ sourceFile }) => sourceFile.text.trim() === '');
  return {
    ...report,
    unread: [unreadAt({ uri: first.uri, line: 1 }, WHAT_TO_PASTE)],
    notes: [{ text: 'This fetches all that bears on the storage of a namespace.', command: fetchEvidence(undefined) }],
    summary: isEmpty ? 'Nothing was read: the input is empty.' : 'Nothing was read.',
  };
}
