package dev.weft.compiler.weave.link;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Splits a method into its twin, which takes the code, and the stub and gateway through which others call the twin. */
public final class StubWriter {
    /** How a stub runs its twin for a plain caller, which has no strand to offer. */
    public enum PlainEntry {
        /** On a strand that never unwinds, so that a wait blocks the thread. */
        BLOCKING(Abi.PLAIN_STRAND),
        /** On a strand that does unwind, and that the stub then resumes until the method ends. */
        DRIVING(Abi.STRESS_STRAND);

        private final String strand;

        PlainEntry(String strand) {
            this.strand = strand;
        }
    }

    private final ClassNode owner;
    private final MethodNode source;
    private final List<Type> parameters;
    private final Type result;

    /** The first slot after the parameters. */
    private final int strandSlot;

    public StubWriter(ClassNode owner, MethodNode source) {
        this.owner = owner;
        this.source = source;
        this.parameters = Types.parameters(owner, source);
        this.result = Type.getReturnType(source.desc);
        this.strandSlot = Types.size(parameters);
    }

    /**
     * Moves the method's code to a new twin. The twin has the same name, for stack traces, and is synthetic only if the
     * method is: it holds the user's code, and coverage tools pass over synthetic methods.
     */
    public MethodNode detachTwin(List<Type> extraTypes) {
        int kept = source.access & (ACC_STATIC | ACC_SYNCHRONIZED | ACC_STRICT | ACC_SYNTHETIC);
        MethodNode twin = new MethodNode(
                ACC_PRIVATE | kept, source.name, Abi.append(Abi.twin(source.desc), extraTypes), null, null);
        twin.instructions = source.instructions;
        twin.tryCatchBlocks = source.tryCatchBlocks;
        twin.localVariables = source.localVariables;
        twin.visibleLocalVariableAnnotations = source.visibleLocalVariableAnnotations;
        twin.invisibleLocalVariableAnnotations = source.invisibleLocalVariableAnnotations;
        source.tryCatchBlocks = new ArrayList<>();
        source.localVariables = null;
        source.visibleLocalVariableAnnotations = null;
        source.invisibleLocalVariableAnnotations = null;
        owner.methods.add(twin);
        if (!extraTypes.isEmpty()) {
            CodeBuilder code =
                    new CodeBuilder().loadAll(parameters, 0).aload(strandSlot).op(ACONST_NULL);
            extraTypes.forEach(code::zero);
            code.invokeOwn(owner, twin).returning(result);
            owner.methods.add(code.toMethod(ACC_PRIVATE | (kept & ACC_STATIC), source.name, Abi.twin(source.desc)));
        }
        return twin;
    }

    /**
     * Writes the stub, and the gateway if other classes may call the method without virtual dispatch.
     *
     * @param lambdaIds the identities of the interface method and its bridges, if this is the body of a lambda
     */
    public void writeEntries(List<Long> lambdaIds, PlainEntry entry, Hierarchy hierarchy) {
        writeStub(lambdaIds, entry);
        addGatewayIfBound(hierarchy);
    }

    /**
     * Writes the entries of a method that {@link AdvisedMethods} has found.
     *
     * @param twin the method's code, which gets another parameter to make room for a twin that calls the stub
     * @param mark the annotation, for messages
     */
    public void writeAdvisedEntries(MethodNode twin, String mark, Hierarchy hierarchy) {
        CodeBuilder toStub = new CodeBuilder()
                .loadAll(parameters, 0)
                .invokeOwn(owner, source)
                .returning(result);
        owner.methods.add(toStub.toMethod(twin.access, twin.name, twin.desc));
        addGatewayIfBound(hierarchy);
        twin.desc = Abi.append(twin.desc, List.of(Type.getType(Void.class)));

        String description = owner.name.replace('/', '.') + "." + source.name + ", marked " + mark;
        CodeBuilder strand = new CodeBuilder()
                .type(NEW, Abi.PLAIN_STRAND)
                .op(DUP)
                .push(Abi.VERSION)
                .constant(description);
        strand.add(new MethodInsnNode(INVOKESPECIAL, Abi.PLAIN_STRAND, "<init>", "(ILjava/lang/String;)V"));
        CodeBuilder call = new CodeBuilder()
                .loadAll(parameters, 0)
                .aload(strandSlot)
                .op(ACONST_NULL)
                .op(ACONST_NULL);
        becomeStub(runOnNewStrand(PlainEntry.BLOCKING, strand, call.invokeOwn(owner, twin)));
    }

    private void addGatewayIfBound(Hierarchy hierarchy) {
        boolean bound = Types.isStatic(source) || hierarchy.self().isDirect();
        if (bound && (source.access & ACC_PRIVATE) == 0) {
            addGateway();
        }
    }

    /** Adds the static method through which other classes pass their strand. */
    public void addGateway() {
        int access = ACC_STATIC | (source.access & (ACC_PUBLIC | ACC_PROTECTED));
        String descriptor = Abi.gateway(owner.name, Types.isStatic(source), source.desc);
        owner.methods.add(callTwin().returning(result).toMethod(access, Abi.gatewayName(source.name), descriptor));
    }

    /**
     * Gives the method itself a new body. It claims the strand that its caller offered; failing that, the caller is
     * plain, and the twin runs on a new strand.
     */
    private void writeStub(List<Long> lambdaIds, PlainEntry entry) {
        CodeBuilder code = new CodeBuilder();
        if (!lambdaIds.isEmpty() && takesPort(source)) {
            code.aload(strandSlot - 1).add(Abi.claimFromPort()).add(runIfClaimed());
        }
        for (long id : lambdaIds) {
            code.add(Abi.currentCarrier()).op(DUP).add(Abi.receiver()).type(INSTANCEOF, Abi.WOVEN_LAMBDA);
            code.constant(id).add(Abi.claimLambda()).add(runIfClaimed());
        }
        if ((source.access & (ACC_STATIC | ACC_PRIVATE)) == 0) {
            code.aload(0).constant(Type.getObjectType(owner.name)).constant(Abi.methodId(source.name, source.desc));
            code.add(Abi.claim()).add(runIfClaimed());
        }
        becomeStub(code.add(runOnNewStrand(entry, new CodeBuilder().newChecked(entry.strand), callTwin())));
    }

    /** Whether a lambda's body may be a generator's, which is given its strand in its {@code out}. */
    public static boolean takesPort(MethodNode lambda) {
        List<Type> arguments = Types.arguments(lambda.desc);
        return !arguments.isEmpty()
                && ResourceTypes.isOut(arguments.get(arguments.size() - 1).getClassName());
    }

    private void becomeStub(CodeBuilder code) {
        source.instructions = code.list;
        source.visitAnnotation(AnnotationNames.descriptor(AnnotationNames.GENERATED_STUB), false);
    }

    private CodeBuilder runIfClaimed() {
        LabelNode plain = new LabelNode();
        return new CodeBuilder()
                .op(DUP)
                .astore(strandSlot)
                .jump(IFNULL, plain)
                .add(callTwin())
                .returning(result)
                .target(plain, Types.toVerification(parameters), List.of());
    }

    private CodeBuilder runOnNewStrand(PlainEntry entry, CodeBuilder newStrand, CodeBuilder call) {
        String strand = entry.strand;
        List<Object> locals = Types.toVerification(parameters);
        locals.add(strand);
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        LabelNode handler = new LabelNode();
        source.tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));

        CodeBuilder code = newStrand.astore(strandSlot).add(start).add(call);
        if (entry == PlainEntry.DRIVING) {
            LabelNode done = new LabelNode();
            code.aload(strandSlot).add(Abi.unwinding()).jump(IFEQ, done).pop(result);
            code.aload(strandSlot).add(new MethodInsnNode(INVOKEVIRTUAL, strand, "finish", "()V"));
            code.aload(strandSlot).take(result);
            code.target(done, locals, result.getSize() == 0 ? List.of() : List.of(Types.toVerification(result)));
        }
        code.add(end).aload(strandSlot).add(new MethodInsnNode(INVOKEVIRTUAL, strand, "exit", "()V"));
        code.returning(result);

        Type throwable = Type.getType(Throwable.class);
        code.target(handler, locals, List.of(throwable.getInternalName())).aload(strandSlot);
        return code.add(Abi.invoke(strand, "exit", throwable, throwable, Type.getObjectType(strand)))
                .op(ATHROW);
    }

    private CodeBuilder callTwin() {
        MethodNode twin = new MethodNode(source.access, source.name, Abi.twin(source.desc), null, null);
        return new CodeBuilder()
                .loadAll(parameters, 0)
                .aload(strandSlot)
                .op(ACONST_NULL)
                .invokeOwn(owner, twin);
    }
}
