#include "benchmark/draw/draw_every_op.hpp"

#include "common/device.hpp"
#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Sizes = std::vector<int>;

/// Braces fix the order in which the dice are thrown, which a call's arguments would not.
struct Request {
    std::string op;
    Sizes sizes;
    std::string layout{};
    /// Unless `op` names a type, it is f16 or bf16 with this chance, and else any other.
    double halves = 0.75;
};

/// Makes one row.
class Drawer {
  public:
    Drawer(Dice& dice, bool is_model)
        : dice_(&dice), is_model_(is_model), multiple_(dice.any({1, 1, 8, 64})) {}

    Workload gemm() {
        return row({dice_->chance(0.85)
                        ? "gemm"
                        : dice_->any({"gemm_splitk", "gemm_universal", "gemm_streamk"}),
                    matrices(), matrix_layout(), 0.5});
    }

    Workload fused_gemm() {
        const std::string op =
            dice_->chance(0.5)
                ? any_of_family("GEMM with an epilogue")
                : dice_->any({"gemm_add", "gemm_add_relu", "gemm_add_fastgelu", "gemm_add_add",
                              "gemm_add_add_fastgelu", "gemm_multiply_multiply"});
        // Scales for the rows and the columns are what 8-bit models use.
        if (op == "gemm_multiply_multiply")
            return row({op + dice_->any({"_f8", "_f8", "_i8", ""}), matrices(), matrix_layout()});
        return row({op, matrices(), matrix_layout()});
    }

    /// A model's are the two products of attention.
    Workload batched_gemm() {
        const int images = batch();
        const int heads = dice_->any({3, 6, 8, 12, 16, 32});
        const int keys = dice_->any({49, 77, 128, 197, 256, 384, 512, 577, 1024, 1500, 2048});
        const int queries = dice_->chance(0.1) ? 1 : keys;
        const int width = dice_->any({32, 40, 64, 64, 80, 128, 128});
        const bool permutes = dice_->chance(0.3);
        const bool scores = !permutes && dice_->chance(0.6);
        Sizes sizes = !is_model_ ? Sizes{any(8, 2048), any(8, 2048), any(8, 2048)}
                      : scores   ? Sizes{queries, keys, width}
                                 : Sizes{queries, width, keys};
        const std::string layout = !is_model_ ? matrix_layout() : scores ? "rc" : "rr";
        sizes.insert(sizes.begin(), permutes ? heads : images * heads);
        if (permutes) sizes.insert(sizes.begin(), images);
        return row({permutes ? "batched_gemm_permute" : "batched_gemm", sizes, layout});
    }

    /// A model's are a layer of experts, in bf16.
    Workload grouped_gemm() {
        const std::string op = dice_->chance(0.8) ? "grouped_gemm" : "grouped_gemm_fastgelu";
        if (!is_model_) {
            return row({op,
                        {dice_->size(2, 128), dice_->size(8, 4096), any(64, 8192), any(64, 8192)},
                        matrix_layout()});
        }
        Sizes sizes = dice_->any<Sizes>({{8, 0, 14336, 4096},
                                         {8, 0, 3584, 1024},
                                         {16, 0, 6400, 4096},
                                         {32, 0, 2880, 2880},
                                         {32, 0, 2048, 7168},
                                         {60, 0, 1408, 2048},
                                         {64, 0, 1024, 2048},
                                         {128, 0, 768, 2048}});
        sizes[1] = dice_->size(4, 2048);
        if (dice_->chance(0.4)) std::swap(sizes[2], sizes[3]);
        return row({op + "_bf16", sizes, dice_->any({"rc", "rr"})});
    }

    Workload complex_gemm() { return row({"cgemm", matrices(), matrix_layout()}); }

    /// A model's are a projection into heads, or a term of coupled-cluster theory.
    Workload contraction() {
        const int heads = is_model_ ? dice_->any({3, 4, 8, 12, 16}) : dice_->size(2, 24);
        const int width = is_model_ ? dice_->any({32, 64, 64, 128}) : any(16, 128);
        const int depth = is_model_ ? heads * width : any(64, 4096);
        const int side = is_model_ ? dice_->any({7, 8, 14, 16, 32}) : dice_->size(4, 64);
        if (dice_->chance(0.2))
            return row({"gemm_bias_permute", {batch(), side, side, heads, width, depth}});
        if (dice_->chance(0.2)) {
            return row({"batched_gemm_bias_permute",
                        {dice_->size(1, 8), batch(), side * side, 3, heads, width, depth}});
        }
        const int occupied = dice_->size(8, 48);
        const int virtuals = dice_->size(32, 192, 4);
        Sizes sizes;
        for (int pair = 0; pair < 3; ++pair) {
            sizes.push_back(is_model_ ? occupied : dice_->size(4, 96));
            sizes.push_back(is_model_ ? virtuals : any(8, 192));
        }
        return row({dice_->any({"contraction_bilinear", "contraction_scale"}), sizes,
                    dice_->chance(0.6) ? "interleaved" : matrix_layout(), 0.4});
    }

    Workload row_wise_gemm() {
        const std::string op = dice_->chance(0.35)
                                   ? "gemm_add_relu_add_layernorm"
                                   : any_of_family("GEMM with a reduction of each row");
        const int n = hidden();
        Sizes sizes = is_model_ ? Sizes{tokens(), n, n * dice_->any({1, 4})} : matrices();
        if (op.starts_with("batched")) sizes.insert(sizes.begin(), dice_->size(2, 64));
        return row({op, sizes, matrix_layout()});
    }

    Workload forward() {
        if (dice_->chance(0.7))
            return convolution(dice_->any({"fwd", "fwd_bias_relu", "fwd_add_bias_relu"}));
        std::string op;
        while (!op.starts_with("conv2d_fwd_")) op = any_of_family("Convolution of square images");
        return convolution(op.substr(op.find("fwd")));
    }
    Workload backward_data() { return convolution("bwd_data" + gradient_steps()); }
    Workload backward_weight() { return convolution("bwd_weight" + gradient_steps()); }

    /// A model's are over attention's keys, classes or a vocabulary.
    Workload softmax() {
        const int n = is_model_ ? dice_->any({49, 77, 197, 512, 577, 1000, 1024, 2048, 4096, 32000,
                                              50257, 128256, 151936})
                                : any(8, 200'000);
        return row({"softmax", {dice_->size(1, 1'000'000), n}});
    }

    Workload normalization() {
        if (dice_->chance(0.6)) {
            return row({dice_->any({"layernorm", "layernorm", "add_layernorm"}),
                        {tokens(), is_model_ ? hidden() : any(16, 32768)}});
        }
        const Sizes sizes = is_model_ ? Sizes{batch(), dice_->any({8, 16, 32, 64, 128, 256}), 32,
                                              dice_->any({4, 8, 10, 16, 20, 30, 40, 80})}
                                      : Sizes{batch(), dice_->size(4, 256), dice_->size(1, 64),
                                              dice_->size(2, 128)};
        return row({dice_->any({"groupnorm", "groupnorm_swish"}), sizes});
    }

    /// A model's are over images: by pixel, by image or by channel, in NHWC or NCHW.
    Workload reduction() {
        if (dice_->chance(0.4)) {
            return row({dice_->any({"reduce_rows", "reduce_columns"}),
                        {tokens(), is_model_ ? hidden() : any(4, 100'000)}});
        }
        Workload workload = row({dice_->any({"reduce_f16", "reduce_bf16", "reduce_f32"}), {1, 1}});
        Arguments& arguments = workload.arguments;
        const Sizes image = images();
        const Sizes lengths{image[0], image[2], image[2], image[1]};
        arguments.lists["length"].assign(lengths.begin(), lengths.end());
        arguments.lists["reduce"] =
            dice_->any<std::vector<double>>({{3}, {1, 2}, {0, 1, 2}, {1, 2, 3}, {0}, {0, 1, 2, 3}});
        const std::string fold =
            dice_->any({"add", "avg", "avg", "max", "min", "amax", "norm1", "norm2"});
        arguments["op"] = workload.op->parameter("op").parse(fold);
        arguments["indices"] = fold.starts_with('m') && dice_->chance(0.5) ? 1 : 0;
        // A sum of magnitudes would pass the largest f16.
        if (fold == "norm1") set_type(workload, "f32");
        return workload;
    }

    Workload pooling() {
        const bool is_volume = dice_->chance(0.2);
        Sizes sizes = images();
        if (is_volume) sizes[2] = (sizes[2] + 1) / 2;
        const Sizes window = is_model_ ? dice_->any<Sizes>({{3, 2}, {2, 2}, {3, 1}})
                                       : Sizes{dice_->size(2, 5), dice_->size(1, 3)};
        sizes.insert(sizes.end(), window.begin(), window.end());
        const std::string pool = is_volume ? "_pool3d" : "_pool2d";
        return row({dice_->any({"max" + pool, "max" + pool, "avg" + pool, "avg" + pool,
                                "max" + pool + "_indices"}),
                    sizes});
    }

    Workload elementwise() {
        const std::string op = any_of_family("Elementwise");
        if (op != "broadcast_add") return row({op, images()});
        return row({op, {tokens(), is_model_ ? hidden() : any(4, 100'000)}});
    }

  private:
    /// In 1 to 3 dimensions.
    struct Layer {
        int rank;
        int c;
        int k;
        int size;
        int filter;
        int stride = 1;
        int groups = 1;
        int dilation = 1;
    };

    int any(int least, int most) { return dice_->size(least, most, multiple_); }
    int batch() {
        return is_model_ ? 1 << dice_->any({0, 1, 2, 3, 4, 5, 6, 7, 8}) : dice_->size(1, 256);
    }
    int tokens() { return dice_->size(16, 500'000, is_model_ ? 8 : 1); }
    int hidden() {
        return dice_->any({96, 192, 256, 384, 512, 768, 1024, 1280, 2048, 4096, 5120, 8192});
    }

    Sizes matrices() {
        return is_model_ ? model_shape(*dice_)
                         : Sizes{any(1, 32768), any(16, 16384), any(16, 16384)};
    }
    std::string matrix_layout() { return dice_->any({"rc", "rc", "rr", "cr", "cc"}); }

    /// The batch, the channels and the size.
    Sizes images() {
        if (!is_model_) return {batch(), any(3, 2048), dice_->size(5, 256)};
        const int stage = dice_->any({0, 1, 2, 3, 4});
        return {batch(), dice_->any({32, 48, 64, 128}) << stage, 112 >> stage};
    }

    std::string gradient_steps() {
        return dice_->chance(0.85) ? "" : dice_->any({"_scale", "_bilinear"});
    }

    Layer model_layer() {
        const Sizes image = images();
        const int c = image[1];
        const int size = image[2];
        const int latent = dice_->any({0, 1, 2});
        const int volume = dice_->any({0, 1, 2, 3});
        return dice_->any<Layer>({
            {2, c, c, size, 3},                                             // ResNet, VGG and YOLO
            {2, c, c, size, 3},                                             //
            {2, c, 2 * c, size, 3, 2},                                      //
            {2, c, 4 * c, size, 1},                                         //
            {2, 4 * c, c, size, 1},                                         //
            {2, c, 2 * c, size, 1, 2},                                      //
            {2, 3, 64, 224, 7, 2},                                          //
            {2, c, c, size, 3, 1, 1, 2},                                    // DeepLab
            {2, 2 * c, 2 * c, size, 3, 1, 32},                              // ResNeXt
            {2, 3 * c, 3 * c, size, 3, 1 + (latent / 2), 3 * c},            // MobileNet
            {2, c, c, size, 7, 1, c},                                       // ConvNeXt
            {2, 3, 768, 224, 16, 16},                                       // ViT
            {2, 320 << latent, 320 << latent, 64 >> latent, 3},             // Stable Diffusion
            {1, 512, 512, 3000, 3, 2},                                      // Whisper and wav2vec
            {1, 256 >> latent, 256 >> latent, 2048 << latent, 7, 1, 1, 3},  // HiFi-GAN
            {1, 512, 512, 400, 31, 1, 512},                                 // Conformer
            {3, 32 << volume, 32 << volume, 64 >> volume, 3},               // 3D U-Net
            {3, 32 << volume, 64 << volume, 64 >> volume, 3, 2},            //
        });
    }

    Layer arbitrary_layer() {
        const int rank = dice_->any({1, 2, 2, 2, 2, 2, 3});
        Layer layer{.rank = rank,
                    .c = any(3, 1024),
                    .k = any(8, 1024),
                    .size = dice_->size(5, std::array{8192, 200, 48}.at(rank - 1)),
                    .filter = dice_->any({1, 3, 3, 3, rank < 3 ? 5 : 2}),
                    .stride = dice_->any({1, 1, 1, 2}),
                    .groups = dice_->any({1, 1, 1, 1, 1, 2, 8}),
                    .dilation = dice_->chance(0.1) ? 2 : 1};
        if (dice_->chance(0.1)) layer.groups = layer.k = layer.c;
        return layer;
    }

    Workload convolution(const std::string& name) {
        Layer layer = is_model_ ? model_layer() : arbitrary_layer();
        // No model needs the gradient of its input.
        while (is_model_ && layer.c == 3 && name.starts_with("bwd_data")) layer = model_layer();
        const int c = std::max(layer.c / layer.groups, 1);
        const int k = std::max(layer.k / layer.groups, 1);
        // With one group, gnc is NCHW.
        const char* layout = dice_->chance(0.8) ? "ng" : layer.groups > 1 ? "ngc" : "gnc";
        const bool is_patches = layer.filter == layer.stride && layer.filter > 1;
        if (layer.rank == 2 && layer.dilation == 1 && !is_patches) {
            return row({"conv2d_" + name,
                        {batch(), c * layer.groups, layer.size, k * layer.groups, layer.filter,
                         layer.stride, layer.groups},
                        layout});
        }
        const int pad = is_patches ? 0 : layer.dilation * (layer.filter / 2);
        Sizes sizes{layer.rank, layer.groups, batch(), k, c};
        for (const int each : {layer.filter, layer.size, layer.stride, layer.dilation, pad, pad})
            sizes.insert(sizes.end(), layer.rank, each);
        return row({"grouped_conv_" + name, sizes, layout});
    }

    std::string any_of_family(std::string_view family) {
        while (true) {
            const Op& op = dice_->any_of<Op>(all_ops());
            if (op.family == family) return op.name;
        }
    }

    static void set_type(Workload& workload, const std::string& type) {
        workload.arguments["type"] = workload.op->parameter("type").parse(type);
        workload.name = workload.op->name + "_" + type;
    }

    Workload row(const Request& request) {
        Workload workload =
            make_workload("", request.op, join_numbers(request.sizes, " "), request.layout);
        if (workload.name != workload.op->name) return workload;
        std::vector<std::string> types = workload.op->parameter("type").words;
        const auto is_unwanted = [wants_half =
                                      dice_->chance(request.halves)](const std::string& type) {
            return (type == "f16" || type == "bf16") != wants_half;
        };
        // No peer gives f32 weights from tensor cores.
        std::erase(types, "bf16_bf16_f32");
        if (!std::ranges::all_of(types, is_unwanted)) std::erase_if(types, is_unwanted);
        set_type(workload, dice_->any_of<std::string>(types));
        return workload;
    }

    Dice* dice_;
    bool is_model_;
    /// Arbitrary sizes are multiples of this.
    int multiple_;
};

struct Family {
    const char* name;
    /// Of 150. The GEMM family, convolution and the rest have about their shares in workloads.tsv.
    int rows;
    Workload (Drawer::*draw)();
};

constexpr std::array<Family, 15> kFamilies{{
    {"gemm", 28, &Drawer::gemm},
    {"fused", 26, &Drawer::fused_gemm},
    {"batched", 11, &Drawer::batched_gemm},
    {"grouped", 6, &Drawer::grouped_gemm},
    {"complex", 3, &Drawer::complex_gemm},
    {"contraction", 7, &Drawer::contraction},
    {"row_wise", 8, &Drawer::row_wise_gemm},
    {"conv_fwd", 14, &Drawer::forward},
    {"conv_bwd_data", 8, &Drawer::backward_data},
    {"conv_bwd_weight", 8, &Drawer::backward_weight},
    {"softmax", 5, &Drawer::softmax},
    {"normalization", 8, &Drawer::normalization},
    {"reduction", 6, &Drawer::reduction},
    {"pooling", 5, &Drawer::pooling},
    {"elementwise", 7, &Drawer::elementwise},
}};

/// Long enough that launching is not all of it, and short enough for a quick run.
bool has_fair_size(const Problem& problem) {
    if (!kOnGpu) return problem.flops <= 1e9 && problem.bytes_moved() <= 8e7;
    // What an H100 does in a microsecond.
    const double flops = core::facts_of(problem.multiplied_type()).bytes > 2 ? 67e6 : 8e8;
    const double microseconds = std::max(problem.flops / flops, problem.bytes_moved() / 3e6);
    return microseconds >= 1 && microseconds <= 300;
}

/// Whether every peer must convert a factor before it can multiply.
bool is_converted(const Workload& workload, const Problem& problem) {
    if (problem.flops == 0) return false;
    const TensorSpec& a = problem.inputs[0];
    if (a.type != problem.inputs[1].type || a.coarsest_type() != a.type) return true;
    const std::string& op = workload.op->name;
    const bool is_blas = op.starts_with("gemm") || op == "batched_gemm";
    return a.element_bytes() == 1 && (!is_blas || a.type == core::kElementType<bf8_t>);
}

Workload draw_one(const Family& family, bool is_model, Dice& dice) {
    while (true) {
        Workload workload = std::invoke(family.draw, Drawer(dice, is_model));
        try {
            const Problem problem = workload.problem();
            if (!has_fair_size(problem)) continue;
            workload.group = is_converted(workload, problem) ? "converted" : family.name;
            return workload;
        } catch (const std::runtime_error&) {
            continue;  // It is too large for the interface.
        }
    }
}

}  // namespace

std::vector<int> model_shape(Dice& dice) {
    const int hidden =
        dice.any({384, 512, 768, 1024, 1280, 1536, 2048, 2560, 3584, 4096, 5120, 7168, 8192});
    const int other =
        dice.any({128, hidden, hidden, 3 * hidden / 2, 3 * hidden, 7 * hidden / 2, 4 * hidden});
    const int tokens = dice.size(1, 32768, dice.any({1, 8, 8}));
    return dice.chance(0.6) ? std::vector{tokens, other, hidden}
                            : std::vector{tokens, hidden, other};
}

std::vector<Workload> draw_every_op(std::size_t count, Dice& dice) {
    std::vector<std::pair<const Family*, bool>> deck;
    std::vector<Workload> workloads;
    for (bool is_model = true; workloads.size() < count;) {
        if (deck.empty()) {
            for (const Family& family : kFamilies) {
                for (int row = 0; row < family.rows; ++row, is_model = !is_model)
                    deck.emplace_back(&family, is_model);
            }
        }
        std::swap(deck[dice.below(deck.size())], deck.back());
        workloads.push_back(draw_one(*deck.back().first, deck.back().second, dice));
        deck.pop_back();
    }
    return workloads;
}

}  // namespace ck::profiler
