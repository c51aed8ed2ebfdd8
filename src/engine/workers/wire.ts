import { decode, encode } from 'cborg/extended'

// Node's "advanced" channel is V8's own format, and Electron's V8 writes a version that stock Node cannot read.
// So a message crosses as CBOR, inside a string on the JSON channel.

export function toWire(message: unknown): string {
  return Buffer.from(encode(message)).toString('base64')
}

export function fromWire<Message>(text: string): Message {
  return decode(Buffer.from(text, 'base64'))
}
