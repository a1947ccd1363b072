package dev.weft.compiler.weave.jdk;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LONG;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.weft.compiler.model.JdkMethods;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the loop of one {@code forEach} or one pipeline as a suspending method of the calling class. The JIT profiles
 * each call by its place in the code. In a loop that all callers shared, it would see every function of the program and
 * inline none; in these it sees one. What the loops do with an element is still decided in the runtime.
 */
final class CallSiteLoops {
    /** How a pipeline's loop runs one stage. */
    enum Form {
        FILTER,
        MAP,
        MAP_TO_BITS,
        /** {@code peek} and {@code forEach}. */
        VISIT,
        /** By the stage's own {@code admit}. */
        PLAIN,
        /** By {@code Evaluation.admit}. */
        GENERAL;

        /** The form of a call of a stream, as it was written. */
        static Form of(MethodInsnNode call) {
            return switch (call.name) {
                case "filter" -> FILTER;
                case "map" -> call.owner.endsWith("/Stream") ? MAP : MAP_TO_BITS;
                case "mapToObj", "boxed" -> MAP;
                case "mapToInt", "mapToLong", "mapToDouble", "asDoubleStream" -> MAP_TO_BITS;
                case "peek", "forEach", "forEachOrdered" -> VISIT;
                default -> JdkMethods.takesStreamFunction(call.name) ? GENERAL : PLAIN;
            };
        }
    }

    private static final Type OBJECT = Abi.OBJECT_TYPE;
    private static final Type STAGE = Type.getObjectType(Abi.JDK + "Stage");
    private static final Type CURSOR = Type.getObjectType(Abi.JDK + "Cursor");
    private static final Type SPLITERATOR = Type.getObjectType("java/util/Spliterator");
    private static final Type ITERATOR = Type.getObjectType("java/util/Iterator");
    private static final Type ITERABLE = Type.getObjectType("java/lang/Iterable");
    private static final Type MAP = Type.getObjectType("java/util/Map");
    private static final Type ENTRY = Type.getObjectType("java/util/Map$Entry");
    private static final Type CHECK = Type.getObjectType("java/lang/Runnable");

    // The locals of a pipeline's loop.
    private static final int FIRST = 0;
    private static final int ELEMENT = 1;
    private static final int BITS = 2;
    private static final int SOURCE = 4;
    private static final int CURRENT = 5;

    private final ClassNode owner;
    private final CallLinker calls;

    CallSiteLoops(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    /**
     * Adds the loop of a {@code forEach}. The receiver comes as an object, so that its cast is profiled here too.
     *
     * <pre>
     * Runnable check = Iterables.beginForEach((Iterable) receiver, action, strand);
     * if (check != null) { for (Object element : receiver) action.enter(element, …); check.run(); }
     * </pre>
     */
    MethodNode addForEach(boolean ofMap) {
        Type receiver = ofMap ? MAP : ITERABLE;
        String runtime = Abi.JDK + (ofMap ? "Maps" : "Iterables");
        List<Object> locals = Types.toVerification(List.of(receiver, Abi.OBJECT_LAMBDA, CHECK, ITERATOR));
        LabelNode head = new LabelNode();
        LabelNode end = new LabelNode();
        LabelNode done = new LabelNode();

        CodeBuilder code = new CodeBuilder().aload(0).cast(receiver).astore(0);
        code.aload(0).aload(1).add(Abi.currentStrand());
        code.add(Abi.invoke(runtime, "beginForEach", CHECK, receiver, Abi.OBJECT_LAMBDA, Abi.STRAND_TYPE));
        code.op(DUP).astore(2).jump(IFNULL, done).aload(0);
        if (ofMap) {
            code.add(onInterface(MAP, "entrySet", Type.getObjectType("java/util/Set")));
        }
        code.add(onInterface(ITERABLE, "iterator", ITERATOR)).astore(3).target(head, locals, List.of());
        code.aload(3).add(onInterface(ITERATOR, "hasNext", Type.BOOLEAN_TYPE)).jump(IFEQ, end);
        code.aload(1).aload(3).add(onInterface(ITERATOR, "next", OBJECT));
        if (ofMap) {
            code.cast(ENTRY).op(DUP).add(Abi.invoke(runtime, "keyOf", OBJECT, ENTRY));
            code.op(SWAP).add(Abi.invoke(runtime, "valueOf", OBJECT, ENTRY));
        } else {
            code.op(ACONST_NULL);
        }
        code.op(LCONST_0).add(enter(Abi.OBJECT_LAMBDA)).op(POP).jump(GOTO, head);
        code.target(end, locals, List.of()).aload(2).add(onInterface(CHECK, "run", Type.VOID_TYPE));
        code.target(done, List.of(), List.of()).op(RETURN);
        return add("forEach", code, List.of(OBJECT, Abi.OBJECT_LAMBDA), locals.size());
    }

    /**
     * Adds the loop of a pipeline. It takes elements through the stages from {@code first} on: those of that stage's
     * cursor, or if it has none, the one that is given.
     *
     * <pre>
     * do {
     *     if (cursor != null) {
     *         if (first.cancelled) return;
     *         if (cursor.iterator != null) { if (!cursor.iterator.hasNext()) return; element = cursor.iterator.next(); }
     *         else { if (!cursor.source.tryAdvance(cursor)) return; element = cursor.element; bits = cursor.bits; }
     *     }
     *     switch (first.index) {
     *         case 0: if (stage.primitive.enter(element, …) == 0) continue; stage = stage.next;
     *         case 1: element = stage.function.enter(element, …); stage = stage.next; …
     *     }
     * } while (cursor != null);
     * </pre>
     */
    MethodNode addPipeline(List<Form> stages) {
        List<Object> locals = List.of(
                STAGE.getInternalName(),
                OBJECT.getInternalName(),
                LONG,
                CURSOR.getInternalName(),
                STAGE.getInternalName());
        List<Object> outer = locals.subList(0, 4);
        LabelNode head = new LabelNode();
        LabelNode split = new LabelNode();
        LabelNode given = new LabelNode();
        LabelNode next = new LabelNode();
        LabelNode done = new LabelNode();
        List<LabelNode> entries = stages.stream().map(form -> new LabelNode()).toList();

        CodeBuilder code = get(FIRST, STAGE, "cursor", CURSOR).astore(SOURCE).target(head, outer, List.of());
        code.aload(SOURCE).jump(IFNULL, given);
        code.add(get(FIRST, STAGE, "cancelled", Type.BOOLEAN_TYPE)).jump(IFNE, done);
        code.add(get(SOURCE, CURSOR, "iterator", ITERATOR)).jump(IFNULL, split);
        code.add(get(SOURCE, CURSOR, "iterator", ITERATOR)).add(onInterface(ITERATOR, "hasNext", Type.BOOLEAN_TYPE));
        code.jump(IFEQ, done).add(get(SOURCE, CURSOR, "iterator", ITERATOR));
        code.add(onInterface(ITERATOR, "next", OBJECT)).astore(ELEMENT).jump(GOTO, given);
        code.target(split, outer, List.of())
                .add(get(SOURCE, CURSOR, "source", SPLITERATOR))
                .aload(SOURCE);
        Type consumer = Type.getObjectType("java/util/function/Consumer");
        code.add(onInterface(SPLITERATOR, "tryAdvance", Type.BOOLEAN_TYPE, consumer))
                .jump(IFEQ, done);
        code.add(get(SOURCE, CURSOR, "element", OBJECT)).astore(ELEMENT);
        code.add(get(SOURCE, CURSOR, "bits", Type.LONG_TYPE)).store(Type.LONG_TYPE, BITS);
        code.target(given, outer, List.of()).aload(FIRST).astore(CURRENT);
        if (stages.size() > 1) {
            code.add(get(FIRST, STAGE, "index", Type.INT_TYPE)).switchOnIndex(entries);
        }
        for (int i = 0; i < stages.size(); i++) {
            code.target(entries.get(i), locals, List.of()).add(run(stages.get(i), next));
            if (i < stages.size() - 1) {
                code.add(get(CURRENT, STAGE, "next", STAGE)).astore(CURRENT);
            }
        }
        code.target(next, outer, List.of()).aload(SOURCE).jump(IFNONNULL, head);
        code.target(done, List.of(), List.of()).op(RETURN);
        return add("pipeline", code, List.of(STAGE, OBJECT, Type.LONG_TYPE), CURRENT + 1);
    }

    private static CodeBuilder run(Form form, LabelNode dropped) {
        CodeBuilder arguments = new CodeBuilder().aload(CURRENT).aload(ELEMENT).load(Type.LONG_TYPE, BITS);
        return switch (form) {
            case FILTER ->
                callFunction("primitive", Abi.PRIMITIVE_LAMBDA).op(L2I).jump(IFEQ, dropped);
            case MAP -> callFunction("function", Abi.OBJECT_LAMBDA).astore(ELEMENT);
            case MAP_TO_BITS -> callFunction("primitive", Abi.PRIMITIVE_LAMBDA).store(Type.LONG_TYPE, BITS);
            case VISIT -> callFunction("function", Abi.OBJECT_LAMBDA).op(POP);
            case PLAIN -> {
                String descriptor = Type.getMethodDescriptor(Type.BOOLEAN_TYPE, OBJECT, Type.LONG_TYPE);
                yield arguments
                        .add(new MethodInsnNode(INVOKEVIRTUAL, STAGE.getInternalName(), "admit", descriptor))
                        .jump(IFEQ, dropped);
            }
            case GENERAL ->
                arguments
                        .add(Abi.invoke(
                                Abi.JDK + "Evaluation", "admit", Type.BOOLEAN_TYPE, STAGE, OBJECT, Type.LONG_TYPE))
                        .jump(IFEQ, dropped);
        };
    }

    private static CodeBuilder callFunction(String field, Type function) {
        return get(CURRENT, STAGE, field, function)
                .aload(ELEMENT)
                .op(ACONST_NULL)
                .load(Type.LONG_TYPE, BITS)
                .add(enter(function));
    }

    /** Calls a function whose first three arguments are on the stack. */
    private static CodeBuilder enter(Type function) {
        Type result = FunctionAdapter.resultOf(function);
        return new CodeBuilder()
                .op(LCONST_0)
                .add(Abi.currentStrand())
                .add(onInterface(function, "enter", result, FunctionAdapter.SHARED.toArray(Type[]::new)));
    }

    private static CodeBuilder get(int slot, Type holder, String field, Type type) {
        return new CodeBuilder()
                .aload(slot)
                .add(new FieldInsnNode(GETFIELD, holder.getInternalName(), field, type.getDescriptor()));
    }

    private static MethodInsnNode onInterface(Type type, String name, Type result, Type... parameters) {
        return new MethodInsnNode(
                INVOKEINTERFACE, type.getInternalName(), name, Type.getMethodDescriptor(result, parameters), true);
    }

    private MethodNode add(String prefix, CodeBuilder code, List<Type> parameters, int slots) {
        MethodNode method = code.toMethod(
                ACC_PRIVATE | ACC_STATIC,
                prefix + Abi.MARK + "$" + owner.methods.size(),
                Types.descriptor(Type.VOID_TYPE, parameters));
        method.maxLocals = slots;
        owner.methods.add(method);
        calls.addLambdaBody(method);
        return method;
    }
}
