package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** How the objects of one type are taken apart and put together again. The nodes here hold live values. */
interface Form {
    /** Stands for an item that does not exist yet, because it leads back to the object that is being created. */
    Object PENDING = new Object();

    /** Takes the object apart. A link is written by other means, and has no need of this. */
    default Node split(Object value) {
        throw new UnsupportedOperationException();
    }

    /** Makes the object. If {@link #isFilled}, it is still empty, and items that lead back to it are not yet there. */
    Object create(Node parts);

    /** Whether the object can exist before its items do, which is what lets a cycle close. */
    default boolean isFilled() {
        return false;
    }

    default void fill(Object target, Node parts) {}

    /** Whether an object that {@link #isFilled} wants this item when it is created, if a cycle allows that. */
    default boolean isCreatedFrom(int item) {
        return false;
    }

    /** Whether the object is made by a constructor or codec that may keep a copy of an item in its place. */
    default boolean mayCopyItems() {
        return false;
    }

    /** Whether an item of a stored node is used. One that is not may be of a class that no longer exists. */
    default boolean needs(Node stored, int item) {
        return true;
    }

    /** Whether the object hashes or compares this item, which must therefore be complete by then. */
    default boolean isKey(int item) {
        return false;
    }

    default boolean hasKeys() {
        return isKey(0) || isKey(1);
    }

    /** Whether the object is made from a copy of this item, which a save then never shares with another such object. */
    default boolean copies(int item) {
        return false;
    }

    /** Whether its {@code hashCode} is one that the JDK wrote, and may visit its items. */
    default boolean hashesItems() {
        return true;
    }

    /** Which items of a collection are keys. */
    enum Keys {
        NONE,
        ALL,
        EVEN,
        ODD;

        boolean include(int item) {
            return this == ALL || this == (item % 2 == 0 ? EVEN : ODD);
        }
    }

    static <T> Form built(Keys keys, Function<T, Node> split, Function<Node, T> create) {
        return new Simple<>(keys, split, create, false, (target, parts) -> {});
    }

    static <T> Form filled(Keys keys, Function<T, Node> split, Function<Node, T> create, BiConsumer<T, Node> fill) {
        return new Simple<>(keys, split, create, true, fill);
    }

    /** The form of an object that is a view of its items. */
    static Form link(Function<Node, Object> create) {
        return create::apply;
    }

    /** The form of an object that is parsed from text. */
    static <T> Form parsed(String type, Function<T, String> print, Function<String, T> parse) {
        return new Form() {
            @Override
            @SuppressWarnings("unchecked")
            public Node split(Object value) {
                return Node.of(type, new String(print.apply((T) value)));
            }

            @Override
            public Object create(Node parts) {
                return parse.apply(parts.item(0, String.class));
            }

            @Override
            public boolean copies(int item) {
                return true;
            }
        };
    }

    /** A form made of functions. */
    @SuppressWarnings("unchecked")
    record Simple<T>(
            Keys keys,
            Function<T, Node> splitter,
            Function<Node, T> creator,
            boolean isFilled,
            BiConsumer<T, Node> filler)
            implements Form {
        @Override
        public Node split(Object value) {
            return splitter.apply((T) value);
        }

        @Override
        public Object create(Node parts) {
            return creator.apply(parts);
        }

        @Override
        public void fill(Object target, Node parts) {
            filler.accept((T) target, parts);
        }

        @Override
        public boolean mayCopyItems() {
            return !isFilled;
        }

        @Override
        public boolean isKey(int item) {
            return keys.include(item);
        }
    }
}
