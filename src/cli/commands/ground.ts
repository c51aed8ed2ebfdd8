import { Command } from 'commander'

export function groundCommand(): Command {
  return new Command('ground')
}
