import { expect, test } from 'vitest'
import { desk, fixture, jsonl } from './support.ts'

const BOX = [64, 48, 192, 144]
const rectangle = { x: 10, y: 10, width: 20, height: 20, rotation: 0 }
const size = { original_width: 640, original_height: 480 }

test.each([
  ['screenspot_web.json', [{ img_filename: 'a.png', bbox: [64, 48, 128, 96], instruction: 'R&D', data_type: 'icon' }]],
  ['excel_macos.json', [{ id: 'x_0', img_filename: 'a.png', bbox: BOX, instruction: 'R&D', img_size: [640, 480] }]],
  [
    'ref-l4-val.json',
    [{ id: 3, file_name: 'a.png', caption: 'R&D', bbox: [64, 48, 128, 96], ori_category_id: 'o365_1' }],
  ],
  [
    'odvg.jsonl',
    {
      filename: 'a.png',
      width: 640,
      height: 480,
      grounding: { caption: 'An R&D lab', regions: [{ bbox: BOX, phrase: 'R&D' }] },
    },
  ],
  [
    'a.json',
    {
      imagePath: 'a.png',
      shapes: [
        {
          label: 'R&D',
          shape_type: 'rectangle',
          points: [
            [192, 48],
            [64, 144],
          ],
        },
      ],
    },
  ],
  [
    'project.json',
    [
      {
        data: { image: 'a.png' },
        annotations: [
          {
            result: [
              { id: 'r', type: 'rectanglelabels', ...size, value: { ...rectangle, rectanglelabels: ['sign'] } },
              { id: 'r', type: 'textarea', ...size, value: { ...rectangle, text: ['R&D'] } },
            ],
          },
        ],
      },
    ],
  ],
  [
    'annotations.xml',
    `<?xml version="1.0" encoding="utf-8"?><annotations><version>1.1</version><image id="0" name="a.png" width="640" height="480">
     <box label="sign" xtl="80.00" ytl="32.00" xbr="176.00" ybr="160.00" rotation="90.00"><attribute name="Expression">R&amp;D</attribute></box>
     </image></annotations>`,
  ],
])('%s gives its box and its words, and is refused when cut short', async (name, content) => {
  const user = desk()
  const text = typeof content === 'string' ? content : JSON.stringify(content)
  await user.import(user.write(name, text))
  expect(user.samples()).toMatchObject([{ image: 'a.png', expression: 'R&D', truth: [BOX] }])
  await expect(user.import(user.write(name, text.slice(0, -25)))).rejects.toThrow('cut short')
})

test.each(['screenspot-test.parquet', 'ref-l4-val.parquet', 'flickr_val.pth', 'renamed.pth'])(
  '%s gives its box',
  async (name) => {
    const user = desk()
    await user.import(fixture('benchmarks', name))
    expect(user.samples()).toMatchObject([{ image: 'a.png', expression: 'close', truth: [[16, 12, 32, 36]] }])
  },
)

test("Ref-L4's predictions declare their order row by row", async () => {
  const user = desk()
  const rows = [1, 2].map((id) => ({ id, file_name: 'a.png', caption: 'it', bbox: [300, 200, 50, 50] }))
  await user.import(user.write('val.jsonl', jsonl(rows)))
  const answers = [
    { id: 1, pred_bbox: [300, 200, 49, 49], format: 'xywh' },
    { id: 2, pred_bbox: [300, 200, 349, 249], format: 'xyxy' },
  ]
  expect(await user.predict(user.write('p.json', JSON.stringify(answers)))).toMatchObject({
    format: 'ref-l4',
    correct: 2,
  })
})

test('splits that differ only in letter case get a warning, also across imports', async () => {
  const user = desk()
  const importSplit = (split) =>
    user.import(user.write('d.jsonl', jsonl([{ image: 'a.png', expression: 'it', split }])))
  await importSplit('val')
  expect((await importSplit('Val')).warnings.join()).toContain('Val and val differ only in letter case')
})
