package shop.stock;

import dev.weft.Generator;

/** The build compiles this again without the plug-in, so that it is like a subclass proxy. */
class PlainShelf extends Shelf {
    @Override
    public String describe(Item item, Generator.Out<String> out) {
        return super.describe(item, out) + "!";
    }
}
