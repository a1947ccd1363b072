package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * The ways into a {@code @Deep} method. Shallow recursion within one class runs as it was written, with its depth as an
 * extra argument, and moves to the heap only past a limit:
 *
 * <pre>
 * long sum(int n)                          { return sum(n, 0, null); }
 * long sum(int n, int depth, Spill unused) { if (depth >= LIMIT) return heap(n); … sum(n - 1, depth + 1, null) … }
 * </pre>
 *
 * The last parameter only keeps that method apart from the user's overloads. A method that may be overridden counts only
 * if its receiver is of exactly this class, since the counting method is called without virtual dispatch.
 */
final class DeepEntries {
    private static final int LIMIT = 256;

    private final ClassNode owner;
    private final MethodNode method;
    private final List<Type> parameters;
    private final List<Object> locals;
    private final Type result;
    private final int access;
    private final String heap;

    /** The first slot after the parameters. */
    private final int extra;

    DeepEntries(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        this.parameters = Types.parameters(owner, method);
        this.locals = Types.toVerification(parameters);
        this.result = Type.getReturnType(method.desc);
        this.access = ACC_PRIVATE | (method.access & ACC_STATIC);
        this.heap = "heap" + Abi.helperSuffix(owner, method);
        this.extra = Types.size(parameters);
    }

    private static String counting(String descriptor) {
        return Abi.append(descriptor, List.of(Type.INT_TYPE, Abi.SPILL_TYPE));
    }

    /** Adds the counting method, from a copy of the code and that copy's deep calls, which are all to this class. */
    void addCounting(MethodNode copy, List<MethodInsnNode> calls) {
        int depth = copy.maxLocals;
        for (AbstractInsnNode insn : copy.instructions) {
            if (insn instanceof FrameNode frame) {
                frame.local = Types.withLocals(frame.local, depth, INTEGER);
            }
        }
        for (MethodInsnNode call : calls) {
            CodeBuilder deeper = new CodeBuilder()
                    .load(Type.INT_TYPE, depth)
                    .push(1)
                    .op(IADD)
                    .op(ACONST_NULL);
            copy.instructions.insertBefore(call, deeper.list);
            call.desc = counting(call.desc);
            call.setOpcode(call.getOpcode() == INVOKESTATIC ? INVOKESTATIC : INVOKESPECIAL);
        }
        List<Object> counted = Types.withLocals(locals, depth, INTEGER);
        LabelNode body = new LabelNode();
        CodeBuilder code = new CodeBuilder().load(Type.INT_TYPE, extra).store(Type.INT_TYPE, depth);
        code.add(unlessExact(dispatch(), counted));
        code.load(Type.INT_TYPE, depth)
                .push(LIMIT)
                .jump(IF_ICMPLT, body)
                .add(forward(heap, method.desc, new CodeBuilder()));
        code.target(body, counted, List.of()).apartFrom(copy.instructions.getFirst());
        copy.instructions.insert(code.list);
        copy.desc = counting(method.desc);
        owner.methods.add(copy);
    }

    /** The depth cannot be passed to another class, so a method that calls one goes to the heap at once. */
    void addUncounted() {
        CodeBuilder code = unlessExact(dispatch(), locals).add(forward(heap, method.desc, new CodeBuilder()));
        owner.methods.add(code.toMethod(access, method.name, counting(method.desc)));
    }

    /** Adds the method in which the recursion goes on once it is too deep for the stack. */
    MethodNode addHeap(CodeBuilder code) {
        MethodNode added = code.toMethod(access, heap, method.desc);
        owner.methods.add(added);
        return added;
    }

    /** Whether the method has been given a way into a {@link RecursionLoop}. */
    boolean hasHeap() {
        return owner.methods.stream().anyMatch(each -> each.name.equals(heap));
    }

    /** A method that runs as a loop has no use for a caller's strand, and counts from zero. */
    void addTwinThatCounts() {
        owner.methods.add(startCounting().toMethod(access, method.name, Abi.twin(method.desc)));
    }

    /** Adds a heap method that runs the twin on a new strand, and resumes it until it ends. */
    void addHeapOnStrand() {
        List<Object> withStrand = Types.withLocals(locals, extra, Abi.DEEP_STRAND);
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        LabelNode handler = new LabelNode();
        CodeBuilder code = new CodeBuilder().newChecked(Abi.DEEP_STRAND).astore(extra);
        code.add(start)
                .add(call(
                        method.name,
                        Abi.twin(method.desc),
                        new CodeBuilder().aload(extra).op(ACONST_NULL)))
                .add(end);
        LabelNode unwound = new LabelNode();
        code.aload(extra)
                .add(Abi.unwinding())
                .jump(IFNE, unwound)
                .add(onStrand("exit"))
                .returning(result);
        code.target(unwound, withStrand, result.getSize() == 0 ? List.of() : List.of(Types.toVerification(result)));
        code.pop(result).add(onStrand("finish")).aload(extra).take(result).returning(result);
        code.target(handler, withStrand, List.of("java/lang/Throwable"))
                .add(onStrand("exit"))
                .op(ATHROW);
        addHeap(code).tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));
    }

    private CodeBuilder onStrand(String name) {
        return new CodeBuilder().aload(extra).add(new MethodInsnNode(INVOKEVIRTUAL, Abi.DEEP_STRAND, name, "()V"));
    }

    /** Gives the method itself a new body. It goes on with a strand that was offered to it, or else starts to count. */
    void writeStub() {
        CodeBuilder code = new CodeBuilder();
        if ((method.access & (ACC_STATIC | ACC_PRIVATE)) == 0) {
            LabelNode plain = new LabelNode();
            code.aload(0).constant(Type.getObjectType(owner.name)).constant(Abi.methodId(method.name, method.desc));
            code.add(Abi.invoke(
                    Abi.DEEP_STRAND,
                    "claim",
                    Abi.STRAND_TYPE,
                    Abi.OBJECT_TYPE,
                    Type.getType(Class.class),
                    Type.LONG_TYPE));
            code.op(DUP).astore(extra).jump(IFNULL, plain);
            code.add(forward(
                    method.name,
                    Abi.twin(method.desc),
                    new CodeBuilder().aload(extra).op(ACONST_NULL)));
            code.target(plain, locals, List.of())
                    .add(unlessExact(forward(heap, method.desc, new CodeBuilder()), locals));
        }
        // Shallow recursion makes no strand, so nothing else would check the version until the recursion got deep.
        method.instructions = code.push(Abi.VERSION).add(Abi.requireVersion()).add(startCounting()).list;
        method.tryCatchBlocks = List.of();
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        method.visitAnnotation(AnnotationNames.descriptor(AnnotationNames.GENERATED_STUB), false);
    }

    /** Runs {@code otherwise}, which returns, if the receiver's class may have an override. */
    private CodeBuilder unlessExact(CodeBuilder otherwise, List<Object> inScope) {
        if (DeepCalls.isBound(owner, method)) {
            return new CodeBuilder();
        }
        LabelNode exact = new LabelNode();
        return new CodeBuilder()
                .aload(0)
                .add(new MethodInsnNode(INVOKEVIRTUAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;"))
                .constant(Type.getObjectType(owner.name))
                .jump(IF_ACMPEQ, exact)
                .add(otherwise)
                .target(exact, inScope, List.of());
    }

    private CodeBuilder dispatch() {
        boolean inInterface = Types.isInterface(owner);
        int opcode = inInterface ? INVOKEINTERFACE : INVOKEVIRTUAL;
        return new CodeBuilder()
                .loadAll(parameters, 0)
                .add(new MethodInsnNode(opcode, owner.name, method.name, method.desc, inInterface))
                .returning(result);
    }

    private CodeBuilder startCounting() {
        return forward(
                method.name, counting(method.desc), new CodeBuilder().push(0).op(ACONST_NULL));
    }

    private CodeBuilder forward(String name, String descriptor, CodeBuilder moreArguments) {
        return call(name, descriptor, moreArguments).returning(result);
    }

    private CodeBuilder call(String name, String descriptor, CodeBuilder moreArguments) {
        return new CodeBuilder()
                .loadAll(parameters, 0)
                .add(moreArguments)
                .invokeOwn(owner, new MethodNode(access, name, descriptor, null, null));
    }
}
