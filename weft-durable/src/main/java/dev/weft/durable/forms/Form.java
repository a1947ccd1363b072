package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the objects of one type are taken apart and put together again. The items here are live values. The forms of the
 * most common types move their items one by one; the rest are made of functions to and from a {@link Node}.
 */
public abstract class Form {
    /** Stands for an item that does not exist: it leads back to the object that is being created, or is not needed. */
    public static final Object PENDING = new Object();

    /** Which items an object hashes or compares. They must be complete by then. */
    public enum Keys {
        NONE,
        ALL,
        FIRST,
        EVEN,
        ODD
    }

    private final Keys keys;

    protected Form() {
        this(Keys.NONE);
    }

    protected Form(Keys keys) {
        this.keys = keys;
    }

    public final boolean hasKeys() {
        return keys != Keys.NONE;
    }

    public final boolean isKey(int item) {
        return keys == Keys.ALL || keys == (item % 2 == 0 ? Keys.EVEN : Keys.ODD) || (keys == Keys.FIRST && item == 0);
    }

    /** Takes the object apart. A link is written by other means, and has no need of this. */
    public void write(Object value, ItemSink out) {
        throw new UnsupportedOperationException();
    }

    /** What {@link #write} gives, as a node. */
    public final Node split(Object value) {
        ItemSink.Collector parts = new ItemSink.Collector();
        write(value, parts);
        return parts.node();
    }

    /** Makes the object. If {@link #isFilled}, it is still empty, and items that lead back to it are not yet there. */
    public abstract Object create(ItemSource items);

    /** Whether the object can exist before its items do, which is what lets a cycle close. */
    public boolean isFilled() {
        return false;
    }

    public void fill(Object target, ItemSource items) {}

    /** Whether an object that {@link #isFilled} wants this item when it is created, if a cycle allows that. */
    public boolean isCreatedFrom(int item) {
        return false;
    }

    /** Whether the object is made by a constructor or codec that may keep a copy of an item in its place. */
    public boolean mayCopyItems() {
        return false;
    }

    /** Whether an item of a stored object is used. One that is not may be of a class that no longer exists. */
    public boolean needs(List<Node.Field> stored, int item) {
        return true;
    }

    /** Whether the object is made from a copy of this item, which a save then never shares with another such object. */
    public boolean copies(int item) {
        return false;
    }

    /** Whether its {@code hashCode} is one that the JDK wrote, and may visit its items. */
    public boolean hashesItems() {
        return true;
    }

    public static <T> Functions<T> built(Keys keys, Function<T, Node> split, Function<Node, T> create) {
        return new Functions<>(keys, split, create, null, false);
    }

    public static <T> Functions<T> filled(
            Keys keys, Function<T, Node> split, Function<Node, T> create, BiConsumer<T, Node> fill) {
        return new Functions<>(keys, split, create, fill, false);
    }

    /** The form of an object that is a view of its items. */
    public static Form link(Function<Node, Object> create) {
        return new Form() {
            @Override
            public Object create(ItemSource items) {
                return create.apply(items.node());
            }
        };
    }

    /** The form of an object that is parsed from text. */
    public static <T> Form parsed(String type, Function<T, String> print, Function<String, T> parse) {
        return new Form() {
            @Override
            @SuppressWarnings("unchecked")
            public void write(Object value, ItemSink out) {
                out.take(Node.of(type, new String(print.apply((T) value))));
            }

            @Override
            public Object create(ItemSource items) {
                return parse.apply(items.node().item(0, String.class));
            }

            @Override
            public boolean copies(int item) {
                return true;
            }
        };
    }

    /** A form made of functions. */
    @SuppressWarnings("unchecked")
    public static final class Functions<T> extends Form {
        private final Function<T, Node> splitter;
        private final Function<Node, T> creator;
        private final @Nullable BiConsumer<T, Node> filler;
        private final boolean isContainer;

        private Functions(
                Keys keys,
                Function<T, Node> splitter,
                Function<Node, T> creator,
                @Nullable BiConsumer<T, Node> filler,
                boolean isContainer) {
            super(keys);
            this.splitter = splitter;
            this.creator = creator;
            this.filler = filler;
            this.isContainer = isContainer;
        }

        /** The same form for a collection or a map, which is refused before it is copied if it cannot fit. */
        Form ofContainer() {
            return new Functions<>(super.keys, splitter, creator, filler, true);
        }

        @Override
        public void write(Object value, ItemSink out) {
            if (isContainer) {
                out.requireRoom(value instanceof Collection<?> many ? many.size() : ((Map<?, ?>) value).size());
            }
            out.take(splitter.apply((T) value));
        }

        @Override
        public Object create(ItemSource items) {
            return creator.apply(items.node());
        }

        @Override
        public boolean isFilled() {
            return filler != null;
        }

        @Override
        public void fill(Object target, ItemSource items) {
            Objects.requireNonNull(filler).accept((T) target, items.node());
        }

        @Override
        public boolean mayCopyItems() {
            return filler == null;
        }
    }
}
