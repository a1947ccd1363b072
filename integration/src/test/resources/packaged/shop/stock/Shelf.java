package shop.stock;

import dev.weft.Generator;
import dev.weft.Suspends;

public class Shelf {
    static final class Label {
        final String text = "label";
    }

    @Suspends
    public String describe(Item item, Generator.Out<String> out) {
        out.yield(item.name());
        return item.name();
    }

    @Suspends
    public static void announce(Item item, Generator.Out<String> out) {
        out.yield(item.name());
    }

    public static Label label() {
        return new Label();
    }

    public static String read(Label label) {
        return label.text;
    }

    public static Shelf plain() {
        return new PlainShelf();
    }
}
