package dev.weft.durable.values;

import dev.weft.Cancelled;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.values.Form.Keys;
import dev.weft.runtime.failure.ScopeFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everything that may be stored. A name in a snapshot is only ever a key into this catalog, so bytes cannot make a class
 * load. It is filled by one thread, and after that only read.
 */
public final class Catalog {
    private static final String CODEC = "codec ";
    private static final String SERVICE = "service";
    private static final Pattern CLASS_NAME = Pattern.compile("[^<>,\\[\\] ?]+");

    private final FormTable table = new FormTable();
    private final Map<String, Class<?>> allowed = new HashMap<>();
    private final Map<Class<?>, Form> reflected = new ConcurrentHashMap<>();
    private final Map<Class<?>, Form> codecs = new LinkedHashMap<>();
    private final Map<String, Object> services = new HashMap<>();
    private final IdentityHashMap<Object, String> serviceNames = new IdentityHashMap<>();
    private final Map<String, String> renames = new HashMap<>();
    private final Map<Class<?>, Map<String, Migrator>> migrators = new HashMap<>();
    private final Form service =
            Form.built(Keys.NONE, value -> Node.of(SERVICE, serviceNames.get(value)), this::serviceNamed);

    public Catalog() {
        JdkValues.addTo(table);
        JdkCollections.addTo(table);
        table.add("EnumSet", EnumForms.set(this), EnumSet.class);
        table.add("EnumMap", EnumForms.map(this), EnumMap.class);
        table.add("Cancelled", ThrowableForm.CANCELLED, Cancelled.class);
        table.add(SERVICE, service);
        List.of(boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class)
                .forEach(table::name);
        List.of(
                        Boolean.class,
                        Byte.class,
                        Short.class,
                        Character.class,
                        Integer.class,
                        Long.class,
                        Float.class,
                        Double.class)
                .forEach(table::name);
        List.of(
                        Object.class,
                        Number.class,
                        CharSequence.class,
                        Comparable.class,
                        Collection.class,
                        List.class,
                        Set.class,
                        Map.class)
                .forEach(table::name);
        List.of(DayOfWeek.class, Month.class, ChronoUnit.class, TimeUnit.class, RoundingMode.class)
                .forEach(this::allow);
        List.of(
                        Throwable.class,
                        Error.class,
                        Exception.class,
                        RuntimeException.class,
                        IOException.class,
                        UncheckedIOException.class,
                        SQLException.class,
                        IllegalArgumentException.class,
                        IllegalStateException.class,
                        ArithmeticException.class,
                        NullPointerException.class,
                        ClassCastException.class,
                        UnsupportedOperationException.class,
                        NoSuchElementException.class,
                        TimeoutException.class,
                        CancellationException.class,
                        CompletionException.class,
                        ScopeFailure.class)
                .forEach(this::allow);
    }

    public void allow(Class<?> type) {
        allowed.put(type.getName(), type);
        table.name(type);
        if (type.isSealed() && !type.isEnum()) {
            List.of(type.getPermittedSubclasses()).forEach(this::allow);
        }
    }

    @SuppressWarnings("unchecked")
    public <T, S> void codec(Class<T> type, Function<? super T, S> encode, Function<S, ? extends T> decode) {
        String name = CODEC + type.getName();
        Form form = Form.<T>built(
                Keys.NONE,
                value -> Node.of(name, encode.apply(value)),
                parts -> type.cast(decode.apply((S) parts.items().get(0))));
        table.add(name, form, type);
        codecs.put(type, form);
    }

    public void service(String name, Object instance) {
        services.put(name, instance);
        serviceNames.put(instance, name);
    }

    public void rename(String oldName, Class<?> type) {
        renames.put(oldName, type.getName());
    }

    public void migrate(Class<?> type, String field, Migrator migrator) {
        migrators.computeIfAbsent(type, key -> new HashMap<>()).put(field, migrator);
    }

    /** A stored type, such as {@code java.util.List<shop.Item>}, with each class under today's name. */
    public String renamed(String type) {
        return renames.isEmpty()
                ? type
                : CLASS_NAME
                        .matcher(type)
                        .replaceAll(name -> Matcher.quoteReplacement(renames.getOrDefault(name.group(), name.group())));
    }

    /** Refuses an exception that would come back as a superclass, which its variable or field could not hold. */
    public void checkFits(@Nullable Object value, Class<?> declared) {
        if (value instanceof Throwable thrown
                && formOf(thrown) instanceof ThrowableForm
                && !declared.isAssignableFrom(storedClass(thrown))) {
            throw notAllowed(thrown.getClass().getName());
        }
    }

    /** The class that an exception comes back as: its own if that may be stored, or else the nearest such above it. */
    private Class<?> storedClass(Throwable thrown) {
        Class<?> type = thrown.getClass();
        while (allowed.get(type.getName()) != type) {
            type = type.getSuperclass();
        }
        return type;
    }

    /** Whether it is stored as one of the JDK's values or collections. */
    public boolean isBuiltIn(Object value) {
        Class<?> type = value.getClass();
        return table.of(type) != null && !codecs.containsKey(type) && !serviceNames.containsKey(value);
    }

    /** Null if there is none. */
    @Nullable
    Form formOf(Object value) {
        if (serviceNames.containsKey(value)) {
            return service;
        }
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        Form form = table.of(value instanceof EnumSet ? EnumSet.class : type);
        if (form != null) {
            return form;
        }
        if (type.isArray()) {
            return ArrayForm.named(type.getTypeName(), this);
        }
        if (allowed.get(type.getName()) == type) {
            return reflect(type);
        }
        for (Map.Entry<Class<?>, Form> codec : codecs.entrySet()) {
            if (codec.getKey().isInstance(value)) {
                return codec.getValue();
            }
        }
        return value instanceof Throwable thrown ? reflect(storedClass(thrown)) : null;
    }

    Form formOf(String storedType) {
        String type = renamed(storedType);
        Form form = table.of(type);
        if (form != null) {
            return form;
        }
        String name = type.substring(type.indexOf(' ') + 1);
        if (type.startsWith(ArrayForm.PREFIX)) {
            return ArrayForm.named(name, this);
        }
        if (type.startsWith(CODEC)) {
            throw new Refusal(name + " was stored by a codec, and has none now");
        }
        Class<?> known = allowed.get(name);
        if (known == null) {
            throw notAllowed(name);
        }
        if (!type.equals(prefixOf(known) + name)) {
            throw new Refusal("the stored " + type + " is now another kind of class");
        }
        return reflect(known);
    }

    private static String prefixOf(Class<?> type) {
        return type.isEnum()
                ? EnumForms.PREFIX
                : Throwable.class.isAssignableFrom(type) ? ThrowableForm.PREFIX : ObjectForm.PREFIX;
    }

    private Form reflect(Class<?> type) {
        return reflected.computeIfAbsent(type, key -> switch (prefixOf(type)) {
            case EnumForms.PREFIX -> EnumForms.constants(type);
            case ThrowableForm.PREFIX -> new ThrowableForm(type, this);
            default -> new ObjectForm(type, this);
        });
    }

    private Object serviceNamed(Node parts) {
        Object instance = services.get(parts.item(0, String.class));
        if (instance == null) {
            throw new Refusal("no service is named \"" + parts.item(0, String.class) + "\". Supply it with service");
        }
        return instance;
    }

    Class<?> classNamed(String name) {
        Class<?> type = table.named(renamed(name));
        if (type == null) {
            throw notAllowed(name);
        }
        return type;
    }

    String nameOf(Class<?> type) {
        return classNamed(type.getName()).getName();
    }

    List<Class<?>> enums() {
        List<Class<?>> enums = new ArrayList<>(allowed.values());
        enums.removeIf(type -> !type.isEnum());
        return enums;
    }

    Map<String, Migrator> migratorsOf(Class<?> type) {
        return migrators.getOrDefault(type, Map.of());
    }

    static Refusal notAllowed(String name) {
        return new Refusal(name + " is not allowed. Pass it to allow, codec or service on the Snapshots builder");
    }
}
