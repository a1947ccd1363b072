package dev.weft.durable.values;

import dev.weft.Cancelled;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.reflect.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Says from a variable's declared type alone whether a catalog could store any value of it. */
public final class DeclaredTypes {
    private static final List<Class<?>> CONTAINERS =
            List.of(Iterable.class, Map.class, Map.Entry.class, Optional.class, AtomicReference.class);
    private static final String BOUNDED = "? extends ";

    private final Catalog catalog;
    private final Set<Class<?>> ports;
    private final Map<Class<?>, Optional<String>> allowedClasses = new HashMap<>();

    /** {@code ports} are the types that a load supplies itself, such as {@code Run}. */
    public DeclaredTypes(Catalog catalog, Set<Class<?>> ports) {
        this.catalog = catalog;
        this.ports = ports;
    }

    /**
     * Why nothing of a type can be stored, or nothing in it if it is a container.
     *
     * @param type such as {@code java.util.List<shop.Item>}, as a class file of {@code user} spells it
     */
    public Optional<String> problemWith(String type, Class<?> user) {
        String bare = (type.startsWith(BOUNDED) ? type.substring(BOUNDED.length()) : type).replaceFirst("(\\[])+$", "");
        int open = bare.indexOf('<');
        Class<?> erased = Reflection.load(open < 0 ? bare : bare.substring(0, open), user);
        if (erased == null || ports.contains(erased) || Catalog.isException(erased) || hasCodecOrService(erased)) {
            return Optional.empty(); // Primitives, wildcards and type variables load no class.
        }
        boolean builtIn = catalog.table.classes().anyMatch(erased::isAssignableFrom)
                || Scalars.CLASSES.stream().anyMatch(erased::isAssignableFrom);
        if (builtIn) {
            boolean container = open > 0 && CONTAINERS.stream().anyMatch(each -> each.isAssignableFrom(erased));
            return !container || catalog.named.hasFieldOf(type)
                    ? Optional.empty()
                    : arguments(bare.substring(open + 1, bare.lastIndexOf('>'))).stream()
                            .flatMap(argument -> problemWith(argument, user).stream())
                            .findFirst();
        }
        List<Optional<String>> problems =
                concreteSubclasses(erased).map(this::problemWithAllowed).toList();
        if (problems.contains(Optional.empty())
                || catalog.named.instancesOf(erased).findAny().isPresent()) {
            return Optional.empty();
        }
        return problems.isEmpty()
                ? Optional.ofNullable(Catalog.unstorable(erased).getMessage())
                : problems.get(0);
    }

    /** Whether an exception that is an instance of this class comes back as one. */
    public boolean keepsClass(Class<?> exception) {
        if (exception == Cancelled.class || hasCodecOrService(exception)) {
            return true;
        } else if (!Modifier.isAbstract(exception.getModifiers())) {
            return catalog.nearestException(exception)
                    .rebuilds(exception, field -> problemWith(field).isEmpty());
        }
        return exception.isSealed()
                ? Stream.of(exception.getPermittedSubclasses()).allMatch(this::keepsClass)
                : concreteSubclasses(exception).anyMatch(this::keepsClass);
    }

    private boolean hasCodecOrService(Class<?> type) {
        return catalog.declared.codecFor(type) != null
                || (type != Object.class && !Catalog.isException(type) && catalog.declared.hasServiceOf(type));
    }

    private Stream<Class<?>> concreteSubclasses(Class<?> type) {
        return catalog.allowed.all().stream()
                .filter(each ->
                        type.isAssignableFrom(each) && (each.isEnum() || !Modifier.isAbstract(each.getModifiers())))
                .sorted(Comparator.comparing(Class::getName));
    }

    /** A field that is not final may well be null whenever the object is stored, so only final ones count. */
    private Optional<String> problemWithAllowed(Class<?> type) {
        Optional<String> known = allowedClasses.putIfAbsent(type, Optional.empty());
        if (known != null || type.isEnum() || Catalog.isException(type)) {
            return Objects.requireNonNullElse(known, Optional.empty());
        }
        Optional<String> problem;
        try {
            catalog.reflect(type);
            problem = Reflection.storedFields(type).stream()
                    .filter(Reflection::isFinal)
                    .flatMap(field -> problemWith(field).stream()
                            .map(why -> "in the field " + field.getName() + " of " + type.getName() + ", " + why))
                    .findFirst();
        } catch (Refusal refusal) {
            problem = Optional.ofNullable(refusal.getMessage());
        }
        allowedClasses.put(type, problem);
        return problem;
    }

    private Optional<String> problemWith(Field field) {
        return problemWith(field.getGenericType().getTypeName(), field.getDeclaringClass());
    }

    /** Splits a list of type arguments at the commas that are outside any nested list. */
    private static List<String> arguments(String list) {
        List<String> arguments = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            depth += c == '<' ? 1 : c == '>' ? -1 : 0;
            if (c == ',' && depth == 0) {
                arguments.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        return arguments;
    }
}
