// Makes the library run out of memory, on a back end whose scratch is in host memory.
#pragma once

namespace ck::test {

/// While it lives, the calling thread is given only `granted` blocks of scratch or device memory.
class ScratchWatch {
  public:
    explicit ScratchWatch(int granted);
    ScratchWatch(const ScratchWatch&) = delete;
    ScratchWatch& operator=(const ScratchWatch&) = delete;
    ~ScratchWatch();

    bool has_refused() const { return left_ < 0; }

  private:
    int left_;
};

}  // namespace ck::test
