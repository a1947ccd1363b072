package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.Coroutine;
import dev.weft.DoubleGenerator;
import dev.weft.Generator;
import dev.weft.IntGenerator;
import dev.weft.LongGenerator;
import dev.weft.TimedOutException;
import dev.weft.durable.format.Decoder;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Printer;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.migration.FrameChanges;
import dev.weft.durable.migration.FrameChanges.Member;
import dev.weft.durable.migration.FrameChanges.Version;
import dev.weft.durable.migration.Migrator;
import dev.weft.durable.stack.Directory;
import dev.weft.durable.stack.Rules;
import dev.weft.durable.stack.StackReader;
import dev.weft.durable.stack.StackWriter;
import dev.weft.durable.stack.VariableCheck;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.Declarations;
import dev.weft.internal.generator.StepperStorage;
import dev.weft.runtime.Frame;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a suspended generator or coroutine into bytes, and bytes into one that goes on from there, in any JVM and on
 * later versions of its {@link Durable} methods. Any thread may use an instance.
 *
 * <p>The JDK's common values and collections can be stored as they are, and other classes once the builder has been told
 * of them. No class is loaded or instantiated because the bytes name it.
 */
public final class Snapshots {

    /** The types of variable that a load supplies itself. */
    private static final Set<Class<?>> PORTS = Set.of(
            Run.class,
            Generator.Out.class,
            IntGenerator.Out.class,
            LongGenerator.Out.class,
            DoubleGenerator.Out.class,
            Coroutine.Self.class);

    final Rules rules;
    final VariableCheck variables;
    private final Declarations declared;

    private Snapshots(Rules rules, Declarations declared) {
        this.declared = declared;
        this.rules = rules;
        this.variables = new VariableCheck(rules, PORTS);
    }

    /** Durable methods are looked for through the class loader of the caller, and those of the allowed classes. */
    public static Builder builder() {
        return new Builder(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .getCallerClass());
    }

    /**
     * Names more {@linkplain Builder#service services}, for objects that can be made only after the engine that uses these
     * snapshots. Call it before any workflow is registered. A name that is taken keeps its object, and an object that has
     * several names is stored under the first.
     *
     * @throws IllegalArgumentException for a string or a boxed primitive, which is always stored by value
     */
    public void addServices(Map<String, ?> services) {
        services.forEach(Snapshots::checkService);
        declared.addServices(services);
    }

    private static void checkService(String name, Object instance) {
        requireNonNull(name, "name");
        if (Scalars.isScalar(requireNonNull(instance, "instance"))) {
            throw new IllegalArgumentException("The service \"" + name + "\" is a "
                    + instance.getClass().getSimpleName() + ", which is stored by value. Wrap it in an object");
        }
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

    /**
     * Says which variables could not be stored whatever they held, in the durable methods of a top-level class and its
     * nested classes, and in those that they call. {@link Engine#register} makes the same check of a workflow.
     *
     * @return a line for each such variable, with the fix
     */
    public List<String> check(Class<?> type) {
        return refusing("check " + type.getName(), () -> variables.problemsIn(type));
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
        private final List<Consumer<Declarations>> entries = new ArrayList<>();
        private final List<Consumer<FrameChanges>> frameChanges = new ArrayList<>();
        private final List<Class<?>> classes = new ArrayList<>();
        private final Set<String> services = new HashSet<>();
        private final Set<Version> versions = new HashSet<>();
        private int maxBytes = 16 << 20;

        private Builder(Class<?> caller) {
            classes.add(caller);
        }

        /**
         * Lets records, enums, exceptions and other classes be stored, field by field. A class needs a constructor without
         * parameters, or one that takes its fields. It brings the classes that its fields are declared with, and a sealed
         * type its subtypes. Transient fields are left out.
         */
        public Builder allow(Class<?>... types) {
            for (Class<?> type : List.of(types)) {
                classes.add(type);
                entries.add(declared -> declared.allow(type));
            }
            return this;
        }

        /** Stores each instance of a class or interface as another value, which must be storable. */
        public <T, S> Builder codec(Class<T> type, Function<? super T, S> encode, Function<S, ? extends T> decode) {
            requireNonNull(type, "type");
            requireNonNull(encode, "encode");
            requireNonNull(decode, "decode");
            entries.add(declared -> declared.codec(type, encode, decode));
            return this;
        }

        /**
         * Stores this very object as its name, and puts it wherever a snapshot has that name.
         *
         * @throws IllegalArgumentException for a string or a boxed primitive, which is always stored by value
         */
        public Builder service(String name, Object instance) {
            checkService(name, instance);
            if (!services.add(name)) {
                throw new IllegalArgumentException("There is already a service named \"" + name + "\"");
            }
            entries.add(declared -> declared.service(name, instance));
            return this;
        }

        /** Resumes at {@code successor} the frames of a method that no longer has their label. */
        public Builder migrateLabel(String method, String lost, String successor) {
            Member label = member(method, lost);
            requireNonNull(successor, "successor");
            frameChanges.add(changes -> changes.labels.put(label, successor));
            return this;
        }

        /** Supplies a local of a method for frames that lack it, or have it with another type. */
        public Builder migrateLocal(String method, String local, Migration migration) {
            Member variable = member(method, local);
            Migrator migrator = migrator(migration);
            frameChanges.add(changes -> changes.locals.put(variable, migrator));
            return this;
        }

        /** Lets frames of a method lose a local that their writer would still have read, and that this code lacks. */
        public Builder dropLocal(String method, String local) {
            Member variable = member(method, local);
            frameChanges.add(changes -> changes.dropped.add(variable));
            return this;
        }

        /**
         * Takes frames of a method from one {@linkplain Durable#version version} to the next. Older frames go through each
         * migration in turn, a caller's frame before its callee's.
         *
         * @throws IllegalArgumentException if the version is below 1, or already has a migration
         */
        public Builder migrate(String method, int fromVersion, Consumer<StoredFrame> migration) {
            Version from = new Version(requireNonNull(method, "method"), fromVersion);
            requireNonNull(migration, "migration");
            if (fromVersion < 1) {
                throw new IllegalArgumentException("Versions start at 1, and migrate was given " + fromVersion);
            } else if (!versions.add(from)) {
                throw new IllegalArgumentException(
                        "Version " + fromVersion + " of \"" + method + "\" already has a migration");
            }
            frameChanges.add(
                    changes -> changes.versions.put(from, draft -> migration.accept(new StoredValues.OfFrame(draft))));
            return this;
        }

        /** Supplies a field of an allowed class for objects that lack it, or have it with another type. */
        public Builder migrateField(Class<?> type, String field, Migration migration) {
            requireNonNull(field, "field");
            Migrator migrator = migrator(migration);
            entries.add(declared -> declared.changes().supplyField(type, field, migrator));
            return allow(type);
        }

        /** Lets objects of an allowed class lose a stored field that the class no longer has. */
        public Builder dropField(Class<?> type, String field) {
            requireNonNull(field, "field");
            entries.add(declared -> declared.changes().dropField(type, field));
            return allow(type);
        }

        /** Takes what was stored as a constant that its enum no longer has for another constant. */
        public Builder migrateConstant(String formerName, Enum<?> successor) {
            requireNonNull(formerName, "formerName");
            entries.add(declared -> declared.changes().renameConstant(formerName, successor));
            return allow(successor.getDeclaringClass());
        }

        /** Takes what was stored under a former binary name, such as {@code shop.Orders$Item}, for this class. */
        public Builder migrateClass(String formerName, Class<?> type) {
            requireNonNull(formerName, "formerName");
            requireNonNull(type, "type");
            entries.add(declared -> declared.changes().renameClass(formerName, type));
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

        /**
         * Makes a {@code Snapshots} of what the builder has been told so far.
         *
         * @throws IllegalArgumentException if a migration leads to a method, version, label, local or field that this code
         *     lacks
         */
        public Snapshots build() {
            Declarations declared = new Declarations();
            // A run's own calls give it these.
            List.of(Child.class, RunFailedException.class, TimedOutException.class)
                    .forEach(declared::allow);
            entries.forEach(entry -> entry.accept(declared));
            FrameChanges changes = new FrameChanges();
            frameChanges.forEach(entry -> entry.accept(changes));
            Directory directory = new Directory();
            classes.forEach(directory::include);
            return new Snapshots(new Rules(new Catalog(declared), directory, changes, maxBytes), declared);
        }

        private static Member member(String method, String name) {
            return new Member(requireNonNull(method, "method"), requireNonNull(name, "name"));
        }

        private static Migrator migrator(Migration migration) {
            requireNonNull(migration, "migration");
            return new Migrator() {
                @Override
                public @Nullable Object apply(Map<String, Supplier<@Nullable Object>> old) {
                    return migration.apply(new StoredValues(() -> old));
                }
            };
        }
    }
}
