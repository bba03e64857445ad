// The kubelet's PodResourcesLister, from k8s.io/kubelet/pkg/apis/podresources/v1/api.proto.
import { connect } from 'node:http2';
import { createConnection } from 'node:net';
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

const TIMEOUT_MS = 5000;
const MAX_REPLY_BYTES = 16 << 20;
const GRPC_HEADER_BYTES = 5;

export interface PodDevices {
  pod: string;
  namespace: string;
  containers: string[];
  /** As AMD's device plugin or its DRA driver names them. */
  devices: string[];
}

/** Every occurrence of a field that holds a message or a text. */
function fields(message: Uint8Array, wanted: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const found: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === wanted && type === WireType.LengthDelimited) found.push(reader.bytes());
    else reader.skip(type, number);
  }
  return found;
}

const texts = (message: Uint8Array, number: number): string[] =>
  fields(message, number).map((bytes) => Buffer.from(bytes).toString());
const text = (message: Uint8Array, number: number): string => texts(message, number)[0] ?? '';

function gpusOf(container: Uint8Array): string[] {
  // AMD's network cards are under amd.com too.
  const plugged = fields(container, 2).filter((devices) => /^amd\.com\/(?!v?nic)/.test(text(devices, 1)));
  const claimed = fields(container, 5)
    .flatMap((claim) => fields(claim, 4))
    .filter((resource) => text(resource, 2) === 'gpu.amd.com');
  return [...plugged.flatMap((devices) => texts(devices, 2)), ...claimed.map((resource) => text(resource, 4))];
}

/** The pods of a ListPodResourcesResponse that hold AMD GPUs. */
function decodePods(reply: Uint8Array): PodDevices[] {
  return fields(reply, 1).flatMap((pod) => {
    const holding = fields(pod, 3).filter((container) => gpusOf(container).length > 0);
    const containers = holding.map((container) => text(container, 1));
    return holding.length > 0
      ? { pod: text(pod, 1), namespace: text(pod, 2), containers, devices: holding.flatMap(gpusOf) }
      : [];
  });
}

/** One gRPC call with an empty request. The gRPC library would add a tenth to the agent's memory for it. */
export async function listPods(socket: string): Promise<PodDevices[]> {
  const session = connect('http://localhost', { createConnection: () => createConnection(socket) });
  const reply = new Promise<Buffer>((resolve, reject) => {
    const headers = {
      ':method': 'POST',
      ':path': '/v1.PodResourcesLister/List',
      'content-type': 'application/grpc',
      te: 'trailers',
    };
    const stream = session.request(headers, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let status: unknown;
    session.on('error', reject);
    for (const event of ['response', 'trailers']) {
      stream.on(event, (received: Record<string, unknown>) => {
        status ??= received['grpc-status'];
      });
    }
    stream.on('error', (error) => reject(error.cause ?? error));
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) reject(new Error("the kubelet's reply is over 16 MiB"));
    });
    stream.on('close', () =>
      status === '0'
        ? resolve(Buffer.concat(chunks))
        : reject(new Error(`the kubelet answered with gRPC status ${status}`)),
    );
    stream.end(Buffer.alloc(GRPC_HEADER_BYTES));
  });
  return decodePods((await reply.finally(() => session.destroy())).subarray(GRPC_HEADER_BYTES));
}
