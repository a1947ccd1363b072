package shop;

import dev.weft.Generator;
import dev.weft.Suspends;
import dev.weft.durable.Durable;
import shop.stock.Item;

class Deliveries {
    @Durable
    @Suspends
    static void each(Generator.Out<Item> out) {
        Item first = new Item("tea");
        out.yield(first);
        second: out.yield(new Item(first.name() + "pot"));
    }
}
