import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';

/** The work does not wait for the client, which may never answer. */
export class Progress {
  private reporter: WorkDoneProgressServerReporter | undefined;
  private isOver = false;

  constructor(connection: Connection, title: string) {
    const begin = (reporter: WorkDoneProgressServerReporter): void => {
      reporter.begin(title, 0);
      if (this.isOver) reporter.done();
      else this.reporter = reporter;
    };
    connection.window
      .createWorkDoneProgress()
      .then(begin)
      .catch(() => undefined);
  }

  report(done: number, total: number): void {
    this.reporter?.report(Math.floor((100 * done) / total), `${done} of ${total} files`);
  }

  end(): void {
    this.isOver = true;
    this.reporter?.done();
  }
}
