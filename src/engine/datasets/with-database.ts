import { type Database, openDatabase } from '../store/database.ts'

export async function withDatabase<Value>(
  workspace: string,
  work: (db: Database) => Value | Promise<Value>,
): Promise<Value> {
  const db = openDatabase(workspace)
  try {
    return await work(db)
  } finally {
    db.close()
  }
}
