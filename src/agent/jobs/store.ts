import { type Database, openDatabase } from '../../io/sqlite.js';
import { checkVersion, openVersioned, transact } from '../store.js';
import type { JobState } from './state.js';

const VERSION = 1;
const SCHEMA = `
  CREATE TABLE jobs (run INTEGER PRIMARY KEY, id TEXT NOT NULL, started_ms INTEGER NOT NULL, ended_ms INTEGER,
    state TEXT NOT NULL);
  CREATE INDEX jobs_by_id ON jobs (id);
  CREATE INDEX jobs_by_end ON jobs (ended_ms, started_ms);`;
/** By count and never by age, so that a step of the clock removes none. */
const KEPT_JOBS = 100_000;

export interface JobQuery {
  /** Only jobs that ran at some time between these. */
  fromMs?: number;
  toMs?: number;
  limit: number;
}

/** The ended runs that have this id, or this origin. */
export interface JobFilter {
  id?: string;
  origin?: string;
}

const parse = ([state]: [string]): JobState => JSON.parse(state);

/** Every run of every job. An id may come again, as when Slurm requeues a job, and the earlier run is kept. */
export class JobStore {
  private constructor(private readonly database: Database) {}

  static async open(path: string): Promise<JobStore> {
    return new JobStore(await openVersioned(path, VERSION, SCHEMA));
  }

  /** For a command that finds no agent. */
  static async openToRead(path: string): Promise<JobStore> {
    const database = await openDatabase(path);
    checkVersion(database, path, VERSION);
    return new JobStore(database);
  }

  running(): JobState[] {
    return this.database.all<[string]>('SELECT state FROM jobs WHERE ended_ms IS NULL ORDER BY run').map(parse);
  }

  /** The latest run of a job, or the one that started at `startedMs`. */
  find(id: string, startedMs?: number): JobState | undefined {
    const sql =
      'SELECT state FROM jobs WHERE id = ? AND started_ms = coalesce(?, started_ms) ORDER BY run DESC LIMIT 1';
    return this.database.all<[string]>(sql, [id, startedMs ?? null]).map(parse)[0];
  }

  /** The latest first. */
  list({ fromMs = 0, toMs = Number.MAX_SAFE_INTEGER, limit }: JobQuery): JobState[] {
    const sql = `SELECT state FROM jobs WHERE run IN (SELECT run FROM jobs INDEXED BY jobs_by_end
      WHERE (ended_ms IS NULL OR ended_ms >= ?) AND started_ms <= ? ORDER BY run DESC LIMIT ?) ORDER BY run DESC`;
    return this.database.all<[string]>(sql, [fromMs, toMs, limit]).map(parse);
  }

  add(job: JobState): void {
    const { database } = this;
    const insert = (): void => {
      database.run('INSERT INTO jobs (id, started_ms, state) VALUES (?, ?, ?)', [
        job.id,
        job.startedMs,
        JSON.stringify(job),
      ]);
      database.run('DELETE FROM jobs WHERE run <= last_insert_rowid() - ? AND +ended_ms IS NOT NULL', [KEPT_JOBS]);
    };
    transact(database, insert, true);
  }

  /** Stores the progress, or the end, of jobs that were running. */
  update(jobs: readonly JobState[], durable: boolean): void {
    const sql = 'UPDATE jobs SET ended_ms = ?, state = ? WHERE id = ? AND ended_ms IS NULL';
    const write = (): void => {
      for (const job of jobs) this.database.run(sql, [job.endedMs, JSON.stringify(job), job.id]);
    };
    transact(this.database, write, durable);
  }

  remove({ id, origin }: JobFilter): void {
    const sql = `DELETE FROM jobs WHERE ended_ms IS NOT NULL AND (id = ? OR state ->> '$.labels.origin' = ?)`;
    transact(this.database, () => this.database.run(sql, [id ?? null, origin ?? null]), true);
  }
}
