import { wordSet } from './lexicon.ts'

export const QUALITIES: ReadonlySet<string> = wordSet(`
  young younger old older elderly fat thin skinny heavy empty open closed round square flat wooden wood metal plastic
  leather denim stuffed sliced glazed striped plaid checkered spotted floral plain curly blurry shiny hidden covered
  parked`)

/** Everyday words for what a picture shows. A slip is more likely meant as one of these than as any other word. */
export const SIGHTS: ReadonlySet<string> = wordSet(`
  animal dog puppy cat kitten horse pony cow calf bull sheep lamb goat pig bear cub panda elephant zebra giraffe monkey
  lion tiger deer rabbit bird duck goose chicken parrot pigeon seagull owl fish teddy doll toy

  vehicle car truck van bus taxi cab jeep suv train engine tram trolley trailer tractor cart wagon bike bicycle
  motorcycle motorbike scooter moped boat ship plane airplane jet wheel tire wing windshield

  furniture chair armchair seat stool bench sofa couch loveseat recliner ottoman cushion pillow bed bunk mattress blanket
  sheet table desk counter shelf cabinet drawer lamp mirror rug curtain towel toilet urinal sink tub oven stove microwave
  fridge refrigerator toaster television tv monitor computer laptop keyboard mouse remote controller wii phone cellphone
  iphone ipad tablet book paper pen scissors toothbrush brush vase pot candle

  food fruit apple banana lemon lime pear peach grape berry strawberry melon pineapple vegetable veggie broccoli carrot
  tomato potato onion pepper lettuce salad bean corn pickle rice pasta noodle soup sauce bread toast bun roll bagel
  sandwich sub burger hotdog sausage meat bacon egg cheese pizza crust pepperoni topping fries cake cupcake muffin pie
  pastry cookie donut doughnut chocolate frosting icing sprinkle cream sugar dessert coffee tea milk juice soda beer wine
  drink plate dish bowl cup mug glass bottle jar pan tray basket box container napkin fork knife spoon

  bag backpack handbag purse suitcase luggage case umbrella helmet goggles mask glove mitt tie belt watch shoe boot sock
  sneaker bikini gown robe collar hood strap leash saddle ball bat racket racquet frisbee kite ski board skateboard
  snowboard surfboard net baseball tennis soccer

  tree bush plant flower leaf grass field rock sand snow water sky road street sidewalk track fence gate pole post sign
  parking meter hydrant building house wall window door floor ground roof tower statue shadow reflection

  eye ear nose mouth neck chest stomach belly knee foot feet finger thumb paw horn trunk tusk mustache
  stripe spot dot pattern print number letter logo word

  bending bent kneeling crouching squatting leaning running jumping flying swinging throwing catching hitting kicking
  cutting reaching pointing smiling talking reading drinking feeding grazing sleeping watching hanging sticking turned
  raised seated`)
