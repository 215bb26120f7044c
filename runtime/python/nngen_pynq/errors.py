"""What can go wrong in the hardware. Bad data and damaged files raise ValueError."""


class AcceleratorError(RuntimeError):
    pass


class WrongHardware(AcceleratorError):
    """The loaded bitstream is not the one that the design was compiled for."""


class FrameTimeout(AcceleratorError):
    pass


class BusError(AcceleratorError):
    """The memory answered the accelerator with an error."""

    def __init__(self, message: str, address: int) -> None:
        super().__init__(message)
        self.address = address
