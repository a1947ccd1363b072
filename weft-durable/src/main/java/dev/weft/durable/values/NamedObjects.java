package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.FormTable;
import dev.weft.durable.reflect.StaticFields;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that are stored by name, so that a load gives the very object and not a copy: services, and the mutable
 * contents of static fields. An immutable constant is stored by value, so a run keeps the one that it began with.
 */
final class NamedObjects {
    static final String SERVICE = "service";
    private static final String STATIC = "static";

    private final Catalog catalog;
    private final Declarations declared;
    private final StaticFields statics;
    private final Map<StaticFields.Path, Boolean> mutable = new ConcurrentHashMap<>();
    private final Form service;
    private final Form field;

    NamedObjects(Catalog catalog, StaticFields statics) {
        this.catalog = catalog;
        this.declared = catalog.declared;
        this.statics = statics;
        service = Form.built(
                Form.Keys.NONE, value -> Node.of(SERVICE, declared.serviceNames.get(value)), this::loadService);
        field = Form.built(Form.Keys.NONE, this::splitStatic, this::loadStatic);
    }

    void addTo(FormTable table) {
        table.add(SERVICE, service);
        table.add(STATIC, field);
    }

    /** Whether a stored object is only a name, and so holds none of a run's state. */
    static boolean isName(String type) {
        return type.equals(SERVICE) || type.equals(STATIC);
    }

    /** Null if the object is stored by value. */
    @Nullable
    Form formOf(Object value) {
        IdentityHashMap<Object, String> services = declared.serviceNames;
        if (!services.isEmpty() && services.containsKey(value)) {
            return service;
        }
        StaticFields.Path path = statics.pathTo(value);
        return path != null && mutable.computeIfAbsent(path, key -> !new Immutability(catalog).holdsFor(value))
                ? field
                : null;
    }

    /** The services and the contents of static fields that are instances of a class. */
    Stream<Object> instancesOf(Class<?> type) {
        Stream<Object> inFields = statics.all()
                .filter(path ->
                        type.isAssignableFrom(path.type()) || path.type().isAssignableFrom(type))
                .flatMap(path -> Stream.ofNullable(path.read()));
        return Stream.concat(declared.services.values().stream(), inFields).filter(type::isInstance);
    }

    /** Whether a static field is declared with this type, type arguments and all. */
    boolean hasFieldOf(String type) {
        return statics.all().anyMatch(path -> path.genericType().getTypeName().equals(type));
    }

    private Node splitStatic(Object value) {
        StaticFields.Path path = Objects.requireNonNull(statics.pathTo(value));
        return Node.of(STATIC, path.owner(), path.name());
    }

    private Object loadStatic(Node parts) {
        String owner = declared.changes.renamed(parts.item(0, String.class));
        String name = parts.item(1, String.class);
        StaticFields.Path path = statics.named(owner, name);
        Object value = declared.services.getOrDefault(owner + "." + name, path == null ? null : path.read());
        if (value == null) {
            throw new Refusal("it was the object in the static field " + owner + "." + name
                    + ", which no durable or allowed" + " class declares or reads now. Supply it with service(\""
                    + owner + "." + name + "\", ...)");
        }
        return value;
    }

    private Object loadService(Node parts) {
        Object instance = declared.services.get(parts.item(0, String.class));
        if (instance == null) {
            throw new Refusal("no service is named \"" + parts.item(0, String.class) + "\". Supply it with service");
        }
        return instance;
    }
}
