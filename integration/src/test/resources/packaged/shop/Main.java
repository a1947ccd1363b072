package shop;

import dev.weft.Generator;
import dev.weft.Weft;
import dev.weft.durable.Snapshots;
import java.util.HexFormat;
import shop.stock.Item;
import shop.stock.Shelf;

/** Uses each part of woven code that depends on a name. It prints the same however it is packaged. */
public class Main {
    public static void main(String[] args) {
        if (args.length == 1) {
            Generator<Item> loaded = Snapshots.builder().allow(Item.class).build().load(HexFormat.of().parseHex(args[0]));
            System.out.println(loaded.next().name());
            return;
        }
        System.out.println(Generator.<String>of(out -> {
            new Shelf().describe(new Item("tea"), out);
            Shelf.announce(new Item("jam"), out);
            var label = Shelf.label(); // Its class is not public, so this class may not cast to it.
            out.yield("held");
            out.yield(Shelf.read(label));
        }).stream().toList());

        // Unless this override is seen to be plain, it goes on with a placeholder for the result.
        try {
            System.out.println(Generator.<String>of(out -> out.yield(Shelf.plain().describe(new Item("tea"), out))).stream().toList());
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage().startsWith("Cannot yield through") ? "refused" : e);
        }

        System.out.println(Weft.call(() -> {
            Weft.yieldNow();
            return "task";
        }));

        Generator<Item> deliveries = Generator.of(out -> Deliveries.each(out));
        deliveries.next();
        System.out.println(HexFormat.of().formatHex(Snapshots.builder().allow(Item.class).build().save(deliveries)));
    }
}
