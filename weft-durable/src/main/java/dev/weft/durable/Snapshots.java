package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.format.Decoder;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Printer;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.stack.Directory;
import dev.weft.durable.stack.Rules;
import dev.weft.durable.stack.Rules.Member;
import dev.weft.durable.stack.StackReader;
import dev.weft.durable.stack.StackWriter;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.GraphWriter;
import dev.weft.durable.values.Migrator;
import dev.weft.internal.generator.StepperStorage;
import dev.weft.runtime.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a suspended generator or coroutine into bytes, and bytes into one that goes on from there, in any JVM and on
 * later versions of its {@link Durable} methods. An instance is immutable, and any thread may use it.
 *
 * <p>The JDK's common values and collections can be stored as they are, and other classes once the builder has been told
 * of them. No class is loaded or instantiated because the bytes name it.
 */
public final class Snapshots {

    final Rules rules;

    private Snapshots(Rules rules) {
        this.rules = rules;
    }

    /** Durable methods are looked for through the class loader of the caller, and those of the allowed classes. */
    public static Builder builder() {
        return new Builder(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .getCallerClass());
    }

    /**
     * Stores a generator or coroutine that is suspended or done. It is left usable, whether or not this succeeds.
     *
     * @throws SnapshotException if a frame is not {@link Durable}, or holds a value that cannot be stored
     */
    public byte[] save(Object coroutine) {
        requireNonNull(coroutine, "coroutine");
        return refusing("save", () -> {
            StepperStorage.Stack stack = inCore(() -> StepperStorage.inspect(coroutine));
            return StackWriter.write(rules, stack.kind(), stack.state(), stack.port(), stack.top(), stack.held());
        });
    }

    /**
     * Makes a new generator or coroutine, of the class that was saved. None of its body runs until it is resumed.
     *
     * @throws SnapshotException if the bytes are damaged, or today's code cannot go on from them
     */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> T load(byte[] bytes) {
        return (T) refusing("load", () -> {
            Document document = decode(bytes);
            Object created = inCore(() -> BlankCoroutines.ofKind(document.kind()));
            StackReader reader = new StackReader(
                    rules, document, StepperStorage.inspect(created).port());
            Frame top = reader.frames();
            Object held = reader.value();
            return inCore(() -> {
                StepperStorage.restore(created, document.state(), top, held);
                return created;
            });
        });
    }

    /**
     * Shows where a snapshot is suspended, innermost method first, and the variables there. It needs none of the
     * program's classes. Long values are cut short.
     *
     * @throws SnapshotException if the bytes are damaged
     */
    public String describe(byte[] bytes) {
        return refusing("describe", () -> Printer.print(decode(bytes)));
    }

    Document decode(byte[] bytes) {
        return Decoder.decode(requireNonNull(bytes, "bytes"), rules.maxBytes());
    }

    static <T extends @Nullable Object> T refusing(String verb, Supplier<T> action) {
        try {
            return action.get();
        } catch (Refusal refusal) {
            throw new SnapshotException(verb, refusal);
        }
    }

    private static <T> T inCore(Supplier<T> action) {
        try {
            return action.get();
        } catch (IllegalArgumentException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        }
    }

    /** Says what may be stored, and how stored data maps to changed code. */
    public static final class Builder {
        private final List<Consumer<Catalog>> entries = new ArrayList<>();
        private final List<Class<?>> classes = new ArrayList<>();
        private final Set<String> services = new HashSet<>();
        private final Map<Member, String> labels = new HashMap<>();
        private final Map<Member, Migrator> locals = new HashMap<>();
        private int maxBytes = 16 << 20;

        private Builder(Class<?> caller) {
            classes.add(caller);
        }

        /**
         * Lets records, enums, exceptions and classes with a constructor without parameters be stored, field by field.
         * A sealed type brings its subtypes. Transient fields are left out.
         */
        public Builder allow(Class<?>... types) {
            for (Class<?> type : List.of(types)) {
                classes.add(type);
                entries.add(catalog -> catalog.allow(type));
            }
            return this;
        }

        /** Stores each instance of a class or interface as another value, which must be storable. */
        public <T, S> Builder codec(Class<T> type, Function<? super T, S> encode, Function<S, ? extends T> decode) {
            requireNonNull(type, "type");
            requireNonNull(encode, "encode");
            requireNonNull(decode, "decode");
            entries.add(catalog -> catalog.codec(type, encode, decode));
            return this;
        }

        /**
         * Stores this very object as its name, and puts it wherever a snapshot has that name.
         *
         * @throws IllegalArgumentException for a string or a boxed primitive, which is always stored by value
         */
        public Builder service(String name, Object instance) {
            if (GraphWriter.isScalar(requireNonNull(instance, "instance"))) {
                throw new IllegalArgumentException("The service \"" + name + "\" is a "
                        + instance.getClass().getSimpleName() + ", which is stored by value. Wrap it in an object");
            }
            if (!services.add(requireNonNull(name, "name"))) {
                throw new IllegalArgumentException("There is already a service named \"" + name + "\"");
            }
            entries.add(catalog -> catalog.service(name, instance));
            return this;
        }

        /** Resumes at {@code successor} the frames of a method that no longer has their label. */
        public Builder migrateLabel(String method, String lost, String successor) {
            labels.put(member(method, lost), requireNonNull(successor, "successor"));
            return this;
        }

        /** Supplies a local of a method for frames that lack it, or have it with another type. */
        public Builder migrateLocal(String method, String local, Migration migration) {
            locals.put(member(method, local), migrator(migration));
            return this;
        }

        /** Supplies a field of an allowed class for objects that lack it, or have it with another type. */
        public Builder migrateField(Class<?> type, String field, Migration migration) {
            requireNonNull(field, "field");
            Migrator migrator = migrator(migration);
            entries.add(catalog -> catalog.migrate(type, field, migrator));
            return allow(type);
        }

        /** Takes what was stored under a former binary name, such as {@code shop.Orders$Item}, for this class. */
        public Builder migrateClass(String formerName, Class<?> type) {
            requireNonNull(formerName, "formerName");
            requireNonNull(type, "type");
            entries.add(catalog -> catalog.rename(formerName, type));
            return this;
        }

        /** The size of the largest snapshot to save or load. The default is 16 MiB. */
        public Builder maxBytes(int limit) {
            if (limit < 1) {
                throw new IllegalArgumentException("maxBytes must be positive, but is " + limit);
            }
            maxBytes = limit;
            return this;
        }

        public Snapshots build() {
            Catalog catalog = new Catalog();
            entries.forEach(entry -> entry.accept(catalog));
            Directory directory = new Directory();
            classes.forEach(directory::include);
            return new Snapshots(new Rules(catalog, directory, Map.copyOf(labels), Map.copyOf(locals), maxBytes));
        }

        private static Member member(String method, String name) {
            return new Member(requireNonNull(method, "method"), requireNonNull(name, "name"));
        }

        private static Migrator migrator(Migration migration) {
            requireNonNull(migration, "migration");
            return new Migrator() {
                @Override
                public @Nullable Object apply(Map<String, Supplier<@Nullable Object>> old) {
                    return migration.apply(new StoredValues(old));
                }
            };
        }
    }

    private record StoredValues(Map<String, Supplier<@Nullable Object>> values) implements Migration.Stored {
        @Override
        public boolean has(String name) {
            return values.containsKey(name);
        }

        @Override
        @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
        public <T extends @Nullable Object> T get(String name) {
            if (!has(name)) {
                throw new NoSuchElementException(name + " was not stored; there are " + values.keySet());
            }
            return (T) values.get(name).get();
        }
    }
}
