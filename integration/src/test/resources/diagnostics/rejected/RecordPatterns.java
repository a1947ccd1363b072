import dev.weft.*;

class RecordPatterns {
    interface Priced { @Suspends int price(); }
    record Item(String name, int price) implements Priced {}
    record Lazy<T>(T value) { @Suspends public T value() { return value; } }
    record Box(Object content) {}

    int plain(Object any) {
        if (any instanceof Item(var name, var price)) return price; // error: Item.price, which this pattern calls, suspends, but plain is a plain method
        return switch (any) {
            case Box(Lazy<?>(var value)) -> 1; // error: Lazy.value, which this pattern calls, suspends
            case Box(Item item) -> 2;
            default -> 3;
        };
    }

    @Suspends
    boolean locked(Object any) {
        synchronized (this) {
            if (any instanceof Lazy<?>(String text)) return true; // error: not allowed in a synchronized block
        }
        return any instanceof Lazy<?>(Integer number);
    }
}
