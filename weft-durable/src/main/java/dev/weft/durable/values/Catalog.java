package dev.weft.durable.values;

import dev.weft.Cancelled;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Shape;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.FormTable;
import dev.weft.durable.forms.JdkCollections;
import dev.weft.durable.forms.JdkValues;
import dev.weft.durable.migration.ClassChanges;
import dev.weft.durable.reflect.ClassFile;
import dev.weft.durable.reflect.Reflection;
import dev.weft.durable.reflect.StaticFields;
import dev.weft.durable.views.LooseViews;
import dev.weft.durable.views.Wrappers;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that may be stored. A name in a snapshot is only ever a key into a catalog, so bytes cannot make a class
 * load. Any thread may use one.
 *
 * <p>A value alone, such as a run's input, is stored by the catalog of what the builder was told. A stack is stored by
 * one that also has the exceptions and static fields that its {@linkplain #within code} names.
 */
public final class Catalog {
    private static final List<Class<?>> ELEMENT_TYPES = List.of(
            Object.class,
            Number.class,
            CharSequence.class,
            Comparable.class,
            Collection.class,
            List.class,
            Set.class,
            Map.class);
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

    final Declarations declared;
    final AllowList allowed = new AllowList();
    final FormTable table = new FormTable();
    final NamedObjects named;

    /** The exceptions whose class matters more than their message, since the program has asked for it or tests for it. */
    private final Set<Class<?>> essential = new HashSet<>();

    private final Map<Class<?>, Form> reflected = new ConcurrentHashMap<>();

    /** The forms of the classes whose instances all have the same one, unless they are stored by name. */
    private volatile IdentityHashMap<Class<?>, Form> byClass = new IdentityHashMap<>();

    /** Forms by the type that snapshots have for them. */
    private final Map<String, Form> byStoredType = new ConcurrentHashMap<>();

    /** The shapes of what has been saved, by type. */
    private final Map<String, Shape> shapes = new ConcurrentHashMap<>();

    private final Map<Class<?>, Optional<List<Field>>> fixedFields = new ConcurrentHashMap<>();

    public Catalog(Declarations declared) {
        this(declared, List.of(), List.of());
    }

    private Catalog(Declarations declared, Collection<Class<?>> code, Collection<Class<?>> tested) {
        this.declared = declared;
        Predicate<Class<?>> hasNoOtherForm = type -> declared.codecFor(type) == null && !declared.hasServiceOf(type);
        allowed.addAll(declared.allowed, hasNoOtherForm);
        List<Class<?>> users = code.isEmpty()
                ? List.of()
                : Stream.concat(code.stream(), allowed.all().stream()).toList();
        essential.addAll(allowed.all());
        essential.addAll(tested);
        List<Class<?>> exceptions = Stream.concat(
                        tested.stream(),
                        code.stream().flatMap(type -> ClassFile.of(type).namedClasses()))
                .filter(type -> isException(type) && type != Cancelled.class && hasNoOtherForm.test(type))
                .toList();
        // Nobody asked for these, so only plain data comes with them, and never a library's request or its credentials.
        allowed.addAll(exceptions, hasNoOtherForm.and(type -> type.isRecord() || type.isEnum() || isException(type)));
        named = new NamedObjects(this, new StaticFields(users, allowed::contains));
        fillTable();
    }

    /**
     * The catalog for a stack.
     *
     * @param code the classes of the durable methods that it may run
     * @param tested the classes that those methods test for, or declare variables of
     */
    public Catalog within(Collection<Class<?>> code, Collection<Class<?>> tested) {
        return new Catalog(declared, code, tested);
    }

    private void fillTable() {
        JdkValues.addTo(table);
        JdkCollections.addTo(table);
        ViewForms.addTo(table);
        named.addTo(table);
        table.add("EnumSet", EnumForms.set(this), EnumSet.class);
        table.add("EnumMap", EnumForms.map(this), EnumMap.class);
        table.add(ThrowableForm.CANCELLED_TYPE, ThrowableForm.CANCELLED, Cancelled.class);
        table.add(ConstructorTrial.COMPONENT, ConstructorTrial.componentForm(this));
        declared.codecs.forEach((type, form) -> table.add(Declarations.CODEC + type.getName(), form, type));
        Stream.of(PRIMITIVES, PRIMITIVES.stream().map(Reflection::boxed).toList(), ELEMENT_TYPES, allowed.all())
                .flatMap(Collection::stream)
                .forEach(table::name);
    }

    public ClassChanges changes() {
        return declared.changes;
    }

    /** The classes whose instances a stack can hold, and so the ones whose methods it can be suspended in. */
    public Stream<Class<?>> receivers() {
        return Stream.of(
                        allowed.all(),
                        declared.codecs.keySet(),
                        declared.services.values().stream()
                                .map(Object::getClass)
                                .toList())
                .flatMap(Collection::stream);
    }

    /** Whether it is stored by name, as a service or as the content of a static field. */
    public boolean isNamed(Object value) {
        return named.formOf(value) != null;
    }

    /** Whether a list comes back with the same elements in the same places, and still attached to what it wraps. */
    public boolean keepsPositions(List<?> list) {
        Object backing = Wrappers.innermost(list);
        return isStorable(backing) && !isNamed(list) && !isNamed(backing) && !(backing instanceof CopyOnWriteArrayList);
    }

    /** Whether it can be stored, if its contents can, and whatever else the snapshot holds. */
    boolean isStorable(Object value) {
        try {
            Form form = formOf(value);
            return form != null && form != ViewForms.UNRESOLVED;
        } catch (Refusal refusal) {
            return false;
        }
    }

    /** Null if there is none. */
    @Nullable
    Form formOf(Object value) {
        Form form = named.formOf(value);
        return form != null ? form : formByValue(value);
    }

    @Nullable
    Form formByValue(Object value) {
        Form form = byClass.get(value.getClass());
        if (form == null) {
            form = findForm(value);
            if (form != null && !(value instanceof TreeSet)) { // A TreeSet may be a view of another.
                IdentityHashMap<Class<?>, Form> more = new IdentityHashMap<>(byClass); // Others may be reading.
                more.put(value.getClass(), form);
                byClass = more;
            }
        }
        return form;
    }

    private @Nullable Form findForm(Object value) {
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        Form form = table.of(value instanceof EnumSet ? EnumSet.class : type);
        if (form != null) {
            boolean isView =
                    type == TreeSet.class && !declared.codecs.containsKey(type) && LooseViews.isPartOfTree(value);
            return isView ? ViewForms.UNRESOLVED : form;
        } else if (type.isArray()) {
            return ArrayForm.named(type.getTypeName(), this);
        } else if (allowed.contains(type) && !isException(type)) {
            return reflect(type);
        } else if (Wrappers.nameOf(value) != null) {
            return ViewForms.UNRESOLVED;
        }
        Form codec = allowed.contains(type) && essential.contains(type) ? null : declared.codecFor(type);
        if (codec != null) {
            return codec;
        }
        return isException(type) ? nearestException(type) : ViewLinker.isView(value) ? ViewForms.UNRESOLVED : null;
    }

    Form formOf(String storedType) {
        Form form = byStoredType.get(storedType);
        if (form == null) {
            form = findStoredForm(storedType);
            if (!(form instanceof ThrowableForm)) { // Crafted bytes could spell an exception's type in endless ways.
                byStoredType.put(storedType, form);
            }
        }
        return form;
    }

    Shape shapeOf(Node node) {
        Shape known = shapes.get(node.type());
        return known != null ? known : shapes.computeIfAbsent(node.type(), type -> new Shape(type, node.fields()));
    }

    private Form findStoredForm(String storedType) {
        String type = changes().renamed(storedType);
        Form form = table.of(type);
        if (form != null) {
            return form;
        }
        String name = type.substring(type.indexOf(' ') + 1);
        if (type.startsWith(ArrayForm.PREFIX)) {
            return ArrayForm.named(name, this);
        } else if (type.startsWith(ThrowableForm.PREFIX)) {
            return ThrowableForm.named(List.of(name.split(" ", -1)), this);
        } else if (type.startsWith(Declarations.CODEC)) {
            throw new Refusal(name + " was stored by a codec, and has none now");
        }
        Class<?> known = allowed.named(name);
        if (known == null) {
            throw notAllowed(name);
        }
        if (isException(known) || !type.equals((known.isEnum() ? EnumForms.PREFIX : ObjectForm.PREFIX) + name)) {
            throw new Refusal("the stored " + type + " is now another kind of class");
        }
        return reflect(known);
    }

    /** The form of an allowed class. */
    Form reflect(Class<?> type) {
        Form known = reflected.get(type);
        if (known == null) { // Not computeIfAbsent, since making the form may run the class's initialiser.
            known = type.isEnum()
                    ? EnumForms.constants(type, changes())
                    : isException(type) ? new ThrowableForm(type, this) : new ObjectForm(type, this);
            reflected.put(type, known);
        }
        return known;
    }

    /** The form of a class of exception, or of the nearest class above it that is allowed and can be taken apart. */
    ThrowableForm nearestException(Class<?> type) {
        for (Class<?> each = type; ; each = each.getSuperclass()) {
            try {
                if (allowed.contains(each)) {
                    return (ThrowableForm) reflect(each);
                }
            } catch (Refusal | NoClassDefFoundError fieldsAreOutOfReach) {
                // Its superclass stands in.
            }
        }
    }

    /** The fields of one of the user's classes, opened, if none of them can ever change. */
    Optional<List<Field>> fixedFieldsOf(Class<?> type) {
        Optional<List<Field>> known = fixedFields.get(type);
        return known != null ? known : fixedFields.computeIfAbsent(type, Reflection::fixedFields);
    }

    boolean isEssential(Class<?> exception) {
        return essential.contains(exception);
    }

    static boolean isException(Class<?> type) {
        return Throwable.class.isAssignableFrom(type);
    }

    /** Whether each class in a stored type is the JDK's, or is one that this catalog names. */
    boolean knowsType(String type) {
        return ClassChanges.namesIn(changes().renamed(type))
                .allMatch(
                        name -> name.startsWith("java.") || name.matches("extends|super") || table.named(name) != null);
    }

    Class<?> classNamed(String name) {
        Class<?> type = table.named(changes().renamed(name));
        if (type == null) {
            throw notAllowed(name);
        }
        return type;
    }

    String nameOf(Class<?> type) {
        return classNamed(type.getName()).getName();
    }

    List<Class<?>> enums() {
        return allowed.all().stream().filter(Class::isEnum).toList();
    }

    static Refusal notAllowed(String name) {
        return new Refusal(name + " is not allowed. Pass it to allow, codec or service on the Snapshots builder");
    }

    /** Why a class that has no form cannot be stored, and what to do. */
    static Refusal unstorable(Class<?> type) {
        if (type.isHidden() || type.isAnonymousClass()) {
            return new Refusal("a lambda or anonymous class cannot be stored. Keep it out of scope where the method"
                    + " suspends, or name it with service");
        }
        if (Iterator.class.isAssignableFrom(type)) {
            return new Refusal("an iterator cannot be stored. Use a for-each loop or an index");
        }
        if (Reflection.isJdk(type)) {
            String advice = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
                    ? "Copy it into an ordinary collection"
                    : "Keep it out of scope where the method suspends, or pass it to codec or service";
            return new Refusal("a " + type.getName() + " cannot be stored. " + advice);
        }
        return notAllowed(type.getName());
    }
}
