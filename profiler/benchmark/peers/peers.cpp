#include "benchmark/peers/peers.hpp"

#include "common/text.hpp"

namespace ck::profiler {
namespace {

using Names = std::vector<std::string>;

/// The peers that are libraries, of which a build has those that were found.
const std::map<std::string, std::unique_ptr<Peer> (*)()> kLinkedPeers{
#ifdef CK_HAS_CUBLASLT
    {"cublaslt", make_cublaslt_peer},
#endif
#ifdef CK_HAS_ONEDNN
    {"onednn", make_onednn_peer},
    {"onednn_reorder", make_reordering_onednn_peer},
#endif
};

}  // namespace

Names peer_names() {
    Names names;
    for (const auto& [name, make] : kLinkedPeers) names.push_back(name);
#ifdef CK_BACKEND_CUDA
    names.emplace_back("cudnn");
#endif
    names.insert(names.end(), {kEager, "compile"});
    return names;
}

std::string default_peer() { return kLinkedPeers.empty() ? "none" : kLinkedPeers.begin()->first; }

Peers make_peers(const Names& names, const PyTorchOptions& pytorch,
                 const std::vector<Workload>& workloads) {
    const Names known = peer_names();
    if (names == Names{"none"}) return {};
    const Names& wanted = names == Names{"all"} ? known : names;
    for (const std::string& name : wanted) {
        if (std::ranges::count(known, name) == 0) {
            throw std::runtime_error("this build has no peer '" + name + "': it has " +
                                     join(known, ", "));
        }
    }

    Peers peers;
    Names modes;
    for (const std::string& name : known) {
        if (std::ranges::count(wanted, name) == 0) continue;
        if (kLinkedPeers.contains(name)) {
            peers.push_back(kLinkedPeers.at(name)());
        } else {
            modes.push_back(name);
        }
    }
    for (auto& peer : make_pytorch_peers(modes, pytorch, workloads))
        peers.push_back(std::move(peer));
    return peers;
}

}  // namespace ck::profiler
